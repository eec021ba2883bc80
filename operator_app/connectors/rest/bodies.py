"""Decodes what a service sends: JSON, or a form."""

import codecs
import re
from email.message import Message
from functools import lru_cache
from typing import Any
from urllib.parse import parse_qsl

from operator_app.core import codec, envelope, limits

FORM = "application/x-www-form-urlencoded"
FORM_FIELDS = 100_000

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")


def decode(body: bytes, content_type: str) -> Any:
    """Raises ValueError, or Trouble for what is past the limits."""
    media_type, charset = _parse_type(content_type[:200])
    body = body.removeprefix(codecs.BOM_UTF8)
    try:
        # Many callers label JSON as a form, because that is their library's default.
        if media_type == FORM and not body.lstrip().startswith((b"{", b"[")):
            return _decode_form(body.decode(charset), charset)
        return decode_json(body if charset == "utf-8" else body.decode(charset).encode())
    except LookupError:
        raise ValueError(f"unknown charset {charset}") from None


def decode_json(json: bytes) -> Any:
    envelope.check_nesting(json)
    return codec.decode(json)


@lru_cache(64)
def _parse_type(content_type: str) -> tuple[str, str]:
    header = Message()
    header["Content-Type"] = content_type.encode("ascii", "replace").decode()
    return header.get_content_type(), header.get_content_charset() or "utf-8"


def _decode_form(text: str, charset: str) -> Any:
    """Reads `a[b][0]=1` and `a[]=1` as PHP does. A repeated name makes a list."""
    form: dict[str, Any] = {}
    pairs = parse_qsl(text, True, encoding=charset, errors="strict", max_num_fields=FORM_FIELDS)
    for name, value in pairs:
        first, bracket, rest = name.partition("[")
        steps = [first, *_BRACKETS.findall(bracket + rest)] if name.endswith("]") else [name]
        if len(steps) >= limits.NESTING:
            raise ValueError("a field is nested too deeply")
        place = form
        for step in steps[:-1]:
            place = place.setdefault(step or str(len(place)), {})
            if not isinstance(place, dict):
                raise ValueError(f"{name[:100]} is both a value and a group")
        last = steps[-1] or str(len(place))
        if last not in place:
            place[last] = value
        elif isinstance(place[last], dict):
            raise ValueError(f"{name[:100]} is both a value and a group")
        elif isinstance(place[last], list):
            place[last].append(value)
        else:
            place[last] = [place[last], value]
    form = _with_lists(form)
    codec.encode(form)  # some charsets can give half a character
    return form


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if value and all(key == str(place) for place, key in enumerate(value)):
        return [*map(_with_lists, value.values())]
    return {key: _with_lists(each) for key, each in value.items()}
