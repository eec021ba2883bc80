"""Reads 1C's error replies, and classes each as an outage, a fault or a refusal.

An error comes as JSON, XML or a web page, the last even with status 200.
"""

import base64
import codecs
import re
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from lxml import etree

from operator_app.connectors.onec import causes
from operator_app.core.causes import http
from operator_app.core.problems import Problem, Trouble
from operator_app.host.http_reply import Reply
from operator_app.host.secrets import scrub

NOT_FOUND = "9"
KEY_EXISTS = "15"
ACCESS_DENIED = "20"
NO_FREE_SESSION = 406
OTHER_VERSION = 412
SECONDS_BEFORE_REREADING = 0.1
REASON_CHARACTERS = 500
DETAIL_CHARACTERS = 8000

_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]")


def _any_of(*phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(phrases), re.IGNORECASE | re.MULTILINE)


# 1C gives these the status and the code of a business error, so only its words tell them apart.
_LOCKED = _any_of(
    "конфликт блокировок|взаимоблокировк|предоставления блокировки|уже заблокирован",
    "lock conflict|deadlock|lock request time ?out|already locked",
)
# A trading firm has licences too, so a missing one counts only as a sentence of its own.
_NO_LICENCE = _any_of(
    r"(свободн|программн|клиентск|серверн)\w{2,3} лицензи|(количеств|числ)\w{1,2} лицензий",
    "ключ[а]? защиты|лицензи[яи] (для запуска|на запуск|на сервер)|(сервер|ошибк)а лицензирования",
    r"(^|[.:] )(не найдена|не обнаружена|отсутствует|нет|недостаточно) лицензи\w ?([.!]|$)",
    r"(^|[.:] )лицензия не (найдена|обнаружена) ?([.!]|$)",
    r"(free|client|server|software) licen[sc]e|(^|[.:] )licen[sc]e (is )?not found ?([.!]|$)",
)
_CLOSED = _any_of(
    "начало сеанса с информационной базой запрещено|установка соединений .{0,40}запрещена",
    "информационная база не обнаружена|ошибка разделенного доступа к (информационной )?базе",
    "сервер 1С:Предприяти. не обнаружен|не найдено ни одного рабочего процесса",
    "session start is (prohibited|not allowed)|infobase (is )?not found",
)
_BROKE_OFF = _any_of(
    "сеанс отсутствует или удален|сеанс работы завершен|аварийно завершился рабочий процесс",
    "соединение с сервером баз данных (разорвано|непригодно)|сервер баз данных не обнаружен",
    "ошибка сетевого доступа к серверу|session is (closed|not available)",
)


class Error(NamedTuple):
    code: str
    words: str


class Refused(Trouble):
    """1C itself answered with an error, so the call changed nothing."""

    def __init__(self, trouble: Trouble, code: str = "") -> None:
        super().__init__(trouble.problem)
        self.code = code


def is_page(start: bytes) -> bool:
    return _PAGE.match(start) is not None


def trouble_of(reply: Reply) -> Trouble:
    error = _json_error(reply.body) or _xml_error(reply.body)
    page = _page_text(reply.body) if is_page(reply.body) else ""
    plain = "" if error or page else reply.body[:DETAIL_CHARACTERS].decode("utf-8-sig", "replace")
    detail = _readable(error.words if error else page or plain)
    reason = " ".join(detail.split())[:REASON_CHARACTERS] or f"HTTP {reply.status}"
    if reply.status == NO_FREE_SESSION:
        return Refused(causes.ONEC_BUSY(detail=detail))
    if reply.status == OTHER_VERSION:
        return Refused(causes.ONEC_EDITED_MEANWHILE(retry_after=SECONDS_BEFORE_REREADING))
    for phrases, cause in (
        (_LOCKED, causes.ONEC_LOCKED),
        (_NO_LICENCE, causes.ONEC_NO_LICENCE),
        (_CLOSED, causes.ONEC_CLOSED),
    ):
        if phrases.search(detail):
            return Refused(cause(reason=reason, detail=detail))
    if _BROKE_OFF.search(detail):
        return causes.ONEC_BROKE_OFF(reason=reason, detail=detail)
    if error is None:
        if reply.status < 300 or (page and reply.status == 500):
            return causes.ONEC_NOT_ODATA(address=reply.address, reason=reason, detail=detail)
        return reply.trouble(reason if page else "")
    if error.code == ACCESS_DENIED:
        cause = causes.ONEC_DENIED
    elif (
        reply.status in (401, 403, 408, 429)
        or reply.status > 501
        or (reply.status == 404 and not error.code)
    ):
        return reply.trouble(reason)
    else:
        cause = causes.ONEC_FAILED if reply.status == 500 else causes.ONEC_REFUSED
    return Refused(cause(reason=reason, detail=detail), error.code)


def may_be_overload(problem: Problem) -> bool:
    """Whether asking for fewer objects at a time could help."""
    if problem.code == http.SERVER_AWAY.code:
        return problem.params["status"] in ("502", "504")
    return problem.cause in (
        *(causes.ONEC_NOT_ODATA, causes.ONEC_FAILED, causes.ONEC_BROKE_OFF),
        *(http.SERVER_FAILED, http.NO_REPLY, http.REPLY_TOO_LARGE),
    )


def is_bad_address(trouble: Trouble) -> bool:
    """Whether the web server turned the address down, without asking 1C."""
    return trouble.problem.cause in (http.NOT_FOUND, http.SERVER_REFUSED)


def _readable(words: str) -> str:
    # Scrubbed before it is cut short, or the start of a secret could remain.
    text = scrub(words)[:DETAIL_CHARACTERS].replace("\r", "")
    return _CONTROL.sub(lambda found: f"[U+{ord(found[0]):04X}]", text)


def _unpacked(words: str) -> str:
    """1C sends in Base64 a text that XML cannot hold: the one about a control character."""
    packed = "".join(words.split())
    with suppress(ValueError):
        if len(packed) >= 16:
            return base64.b64decode(packed, validate=True).decode("utf-8-sig")
    return words


def _joined(descriptions: list[str]) -> str:
    """The platform's chain of causes, without repeats and without its line about the call."""
    texts = list(dict.fromkeys(_unpacked(text).strip() for text in descriptions))
    return "\n".join([text for text in texts if not text.startswith("HTTP: ")] or texts)


def _json_error(body: bytes) -> Error | None:
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError, LookupError, TypeError):
        document = msgspec.json.decode(body.removeprefix(codecs.BOM_UTF8))
        if "exception" in document:
            return Error("", _joined(_descriptions(document["exception"])))
        error = document["odata.error"]
        return Error(str(error["code"]), _unpacked(str(error["message"]["value"])))
    return None


def _descriptions(exception: Any) -> list[str]:
    inner = _descriptions(exception["inner"]) if "inner" in exception else []
    return [str(exception["descr"]), *inner]


def _xml_error(body: bytes) -> Error | None:
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
        match root.tag.rpartition("}")[2]:
            case "error":
                words = _unpacked(root.findtext("{*}message") or "")
                return Error(root.findtext("{*}code") or "", words)
            case "exception":
                return Error("", _joined([it.text or "" for it in root.iter("{*}descr")]))
    return None


def _page_text(body: bytes) -> str:
    # IIS names the charset of its pages. 1C does not, and its own are in UTF-8.
    parser = etree.HTMLParser(encoding=None if b"charset" in body else "utf-8")
    with suppress(etree.XMLSyntaxError, UnicodeError):
        if (root := etree.fromstring(body, parser)) is not None:
            texts: Any = root.xpath("//body//text()[not(parent::script or parent::style)]")
            return "\n".join(filter(None, (text.strip() for text in texts)))
    return ""
