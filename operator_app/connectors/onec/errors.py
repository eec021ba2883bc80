"""1C's error replies: JSON, XML or a web page, the last even with status 200."""

import codecs
import re
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from lxml import etree

from operator_app.connectors.onec import causes
from operator_app.core import codec
from operator_app.core.problems import Trouble
from operator_app.host.http_reply import Reply
from operator_app.host.secrets import scrub

NOT_FOUND = "9"
KEY_EXISTS = "15"
ACCESS_DENIED = "20"
REASON_CHARACTERS = 500

_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_LOCKED = re.compile(
    "конфликт блокировок|взаимоблокировк|предоставления блокировки|уже заблокирован"
    "|lock conflict|deadlock|lock request time ?out|already locked",
    re.IGNORECASE,
)


class Error(NamedTuple):
    code: str
    words: str


class Refused(Trouble):
    """1C itself answered with an error, so the call changed nothing."""

    def __init__(self, trouble: Trouble, code: str) -> None:
        super().__init__(trouble.problem)
        self.code = code


def is_page(start: bytes) -> bool:
    return _PAGE.match(start) is not None


def trouble_of(reply: Reply) -> Trouble:
    error = _json_error(reply.body) or _xml_error(reply.body)
    page = _page_text(reply.body) if is_page(reply.body) else ""
    detail = scrub(error.words if error else page)
    reason = " ".join(detail.split())[:REASON_CHARACTERS]
    if error is None:
        if _LOCKED.search(page):
            return causes.ONEC_LOCKED(reason=reason, detail=detail)
        if reply.status < 300 or (page and reply.status == 500):
            return causes.ONEC_NOT_ODATA(address=reply.address, reason=reason, detail=detail)
        return reply.trouble(reason)
    if _LOCKED.search(error.words):
        cause = causes.ONEC_LOCKED
    elif error.code == ACCESS_DENIED:
        cause = causes.ONEC_DENIED
    elif reply.status in (401, 403, 408, 429) or reply.status > 501:
        return reply.trouble(reason)
    else:
        cause = causes.ONEC_FAILED if reply.status == 500 else causes.ONEC_REFUSED
    return Refused(cause(reason=reason, detail=detail), error.code)


def _json_error(body: bytes) -> Error | None:
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError, LookupError, TypeError):
        document = codec.decode(body.removeprefix(codecs.BOM_UTF8))
        if "exception" in document:
            return Error("", "\n".join(_descriptions(document["exception"])))
        error = document["odata.error"]
        return Error(str(error["code"]), str(error["message"]["value"]))
    return None


def _descriptions(exception: Any) -> list[str]:
    """The application server's own form: a chain of causes, amid memory dumps."""
    inner = _descriptions(exception["inner"]) if "inner" in exception else []
    return [str(exception["descr"]), *inner]


def _xml_error(body: bytes) -> Error | None:
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
        if etree.QName(root).localname == "error":
            return Error(root.findtext("{*}code") or "", root.findtext("{*}message") or "")
    return None


def _page_text(body: bytes) -> str:
    root = etree.fromstring(body, etree.HTMLParser(encoding="utf-8"))
    texts: Any = [] if root is None else root.xpath("//body//text()[not(parent::script)]")
    return "\n".join(filter(None, (text.strip() for text in texts)))
