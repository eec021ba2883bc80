"""How the 1C stand-in spells feeds and errors, and reads addresses and filters."""

import base64
import re
from decimal import Decimal
from xml.sax.saxutils import escape, quoteattr

from operator_app.core import codec
from tests.support.onec_base import Refusal

ELSEWHERE = "http://recorded.invalid/base/odata/standard.odata/"  # never to be followed
_SERVICES = "http://schemas.microsoft.com/ado/2007/08/dataservices"
FEED_START = (
    '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:at="http://purl.org/atompub/tombstones/1.0"'
    f' xmlns:d="{_SERVICES}" xmlns:m="{_SERVICES}/metadata" xml:base="{ELSEWHERE}">\r\n'
).encode()
FEED_END = b"</feed>"
FORMS = ("json", "xml", "base64", "exception", "xml exception", "page", "iis page", "text")

_CORE = "http://v8.1c.ru/8.1/data/core"
_CALL_FAILED = "HTTP: Error\nОшибка при выполнении запроса к ресурсу /odata/standard.odata:"

_LITERAL = r"cast\(guid'[^']*','[^']*'\)|[a-z]*'(?:[^']|'')*'|[^\s,)]+"
_CONDITION = re.compile(rf"(\w+) (eq|gt) ({_LITERAL})(?: (and|or) |\Z)")


def entry(set, table, key, values):
    """A tombstone where there are no values."""

    def spelled(name, part):
        prefix = {"Guid": "guid", "DateTime": "datetime"}.get(table.fields[name], "")
        literal = f"{prefix}'" + part.replace("'", "''").replace("%", "%25") + "'"
        return literal if name == "Ref_Key" else f"{name}={literal}"

    address = f"{ELSEWHERE}{set}({', '.join(map(spelled, table.key, key))})"
    if values is None:
        return f'<at:deleted-entry ref={quoteattr(address)} when="2026-06-15T09:47:42"/>'.encode()
    properties = _properties(table, values)
    if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f]", properties):
        text = re.search(">([^<>]*[\x00-\x08\x0b\x0c\x0e-\x1f][^<>]*)<", properties)[1]
        raise Refusal(400, "0", f"Текст XML содержит недопустимый символ: {text}", form="base64")
    return (
        f"\t<entry>\r\n\t\t<id>{escape(address)}</id>\r\n"
        f'\t\t<category term="StandardODATA.{set}" scheme="{_SERVICES}/scheme"/>\r\n'
        '\t\t<title type="text"/>\r\n\t\t<updated>2026-06-15T09:47:42</updated>\r\n'
        f'\t\t<author/>\r\n\t\t<summary/>\r\n\t\t<link rel="edit" href={quoteattr(address)}/>\r\n'
        f'\t\t<content type="application/xml"><m:properties>\n{properties}</m:properties>\r\n'
        "\t\t</content>\r\n\t</entry>\r\n"
    ).encode()


def _properties(table, values, is_row=False):
    lines = []
    for name, value in reversed(values.items()):  # a feed keeps no order of `$metadata`
        if name in table.parts:
            row_type = f"StandardODATA.{table.fields[name]}"
            rows = "".join(
                f'\n<d:element m:type="{row_type}">\n{_properties(table.parts[name], row, True)}'
                "</d:element>"
                for row in value
            )
            lines.append(f'<d:{name} m:type="Collection({row_type})">{rows}</d:{name}>')
        elif value is None:
            lines.append(f'<d:{name} m:null="true"/>')
        elif not (is_row and name == "Ref_Key"):
            text = escape(value) if isinstance(value, str) else codec.encode_text(value)
            lines.append(f"<d:{name}>{text}</d:{name}>" if text else f"<d:{name}/>")
    return "".join(f"\t{line}\n" for line in lines)


def error(refusal, form):
    """(status, media type, body) in one of `FORMS`."""
    words = refusal.words
    if form == "base64":
        words, form = base64.encodebytes(words.encode()).decode(), "xml"
    if form == "text":
        return refusal.status, "text/plain", words.encode()
    if form == "xml exception":
        text = (
            '\ufeff<?xml version="1.0" encoding="UTF-8"?>'
            '<exception xmlns="http://v8.1c.ru/8.2/virtual-resource-system">'
            f'<descr xmlns="{_CORE}">{_CALL_FAILED}</descr><inner xmlns="{_CORE}">'
            f"<descr>{escape(words)}</descr><data>{'AAAA' * 99}</data></inner></exception>"
        )
        return refusal.status, "application/xml", text.encode()
    if form == "iis page":
        page = (
            '<!DOCTYPE html><html><head><meta http-equiv="Content-Type" content="text/html; '
            f'charset=windows-1251"/></head><body><style>b{{}}</style><h2>{escape(words)}</h2>'
        )
        return refusal.status, "text/html", page.encode("cp1251")
    if form == "json":
        body = {"odata.error": {"code": refusal.code, "message": {"lang": "ru", "value": words}}}
        return refusal.status, "application/json", b"\xef\xbb\xbf" + codec.encode(body)
    if form == "exception":
        body = {"exception": {"descr": _CALL_FAILED, "inner": {"descr": words, "data": "AAAA"}}}
        return refusal.status, "application/json", codec.encode(body)
    if form == "xml":
        text = (
            f'<m:error xmlns:m="{_SERVICES}/metadata"><m:code>{refusal.code}</m:code>'
            f"<m:message>{escape(words)}</m:message></m:error>"
        )
        return refusal.status, "application/xml", text.encode()
    page = f"<!DOCTYPE html><html><head><title>1C</title></head><body><b>{escape(words)}</b><br>"
    return refusal.status, "text/html", page.encode()


def key_in(table, predicate):
    parts = {
        name or "Ref_Key": str(_value(literal))
        for name, literal in re.findall(rf"(?:(\w+)=)?({_LITERAL})", predicate)
    }
    if parts.keys() != set(table.key):
        raise Refusal(400, "0", f"Неверный ключ: {predicate}")
    return tuple(parts[name] for name in table.key)


def predicate_of(table, filter):
    """`and` binds tighter than `or`; there are no brackets."""
    alternatives, at = [[]], 0
    while at < len(filter):
        found = _CONDITION.match(filter, at)
        if found is None or found[1] not in table.fields:
            raise Refusal(400, "0", f"Ошибка при разборе опции запроса $filter: {filter[at:]}")
        is_guid = table.fields[found[1]] == "Guid"
        if found[2] == "gt" or is_guid != found[3].startswith("guid'"):
            raise Refusal(500, "-1", "Нельзя сравнивать поля несовместимых типов")
        alternatives[-1].append((found[1], _value(found[3])))
        alternatives += [[]] if found[4] == "or" else []
        at = found.end()

    def equal(stored, asked):
        return stored == (str(asked) if isinstance(stored, str) else asked)

    return lambda row: any(all(equal(row[n], v) for n, v in it) for it in alternatives)


def _value(literal):
    if literal.startswith("cast("):
        return literal.split("'")[1]
    if "'" in literal:
        return literal.partition("'")[2][:-1].replace("''", "'")
    return literal == "true" if literal in ("true", "false") else Decimal(literal)
