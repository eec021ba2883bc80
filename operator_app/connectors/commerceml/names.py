"""Tells from a file's name whether it is valid, what it is for, and which portion it is."""

import re
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from operator_app.connectors.commerceml.causes import UNSAFE_NAME

MANIFEST = "manifest.json"
ATTACHMENTS = "import_files"
PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
)
LONGEST_NAME = 500

_PORTION = re.compile(r"((?:import|offers|prices|rests)(\d{1,4}_)?)(\d{0,5})\.xml")
_WITH_GUID = re.compile(r".*_[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.xml")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\.|$)", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[\\<>:"|?*]|[. ](/|$)')
_UNPRINTABLE = re.compile(r"[\x00-\x1f\ud800-\udfff]")
_DRIVE = re.compile(r"[A-Za-z]:")


class Portion(NamedTuple):
    series: str  # "import0_" of import0_1.xml, "import" of import.xml and import1.xml
    number: int  # counted from 0

    @property
    def name(self) -> str:
        return (
            f"{self.series}{self.number + 1 if self.series[-1] == '_' else self.number or ''}.xml"
        )


def relative(name: str) -> str:
    """The name with forward slashes. Raises Trouble if it is meant to leave its folder."""
    path = PurePosixPath(name.replace("\\", "/"))
    if not path.parts or path.is_absolute() or ".." in path.parts or _DRIVE.match(name):
        raise UNSAFE_NAME(name=printable(name)[:200])
    return printable(str(path))


def printable(name: str) -> str:
    """The name as a database can store it. Control characters and stray bytes are spelt out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], name)[:LONGEST_NAME]


def is_valid(name: str) -> bool:
    """Whether Windows would allow a relative, printable name."""
    return not (_FORBIDDEN.search(name) or any(map(_DEVICE.match, name.split("/"))))


@lru_cache(maxsize=2**14)
def base(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2].lower()


def is_hidden(name: str) -> bool:
    return any(step.startswith((".", "~", "__MACOSX")) for step in name.split("/"))


def is_attachment(name: str) -> bool:
    return ATTACHMENTS in name.split("/")[:-1]


def is_picture(name: str) -> bool:
    return is_attachment(name) or PurePosixPath(name).suffix.lower() in PICTURE_SUFFIXES


def is_document(name: str) -> bool:
    """Whether a file that lies among others belongs to the export."""
    return not is_attachment(name) and (
        base(name).endswith((".xml", ".zip")) or base(name) == MANIFEST
    )


def picture_key(name: str) -> str:
    """The name by which products refer to a picture."""
    steps = name.split("/")
    return "/".join(steps[steps.index(ATTACHMENTS) :]) if is_attachment(name) else name


@lru_cache(maxsize=2**14)
def portion_of(name: str) -> Portion | None:
    if found := _PORTION.fullmatch(base(name)):
        return Portion(found[1], max(0, int(found[3] or 0) - bool(found[2])))
    return None


def has_guid(name: str) -> bool:
    """Whether it is named as by Bitrix's module, the one sender that marks the end of a run."""
    return bool(_WITH_GUID.fullmatch(base(name)))


def in_order(name: str) -> tuple[str, bool, str, int]:
    """A sorting key: within a folder a manifest comes first, and portion 10 follows portion 9."""
    portion = portion_of(name) or Portion(base(name), 0)
    return name.rpartition("/")[0], base(name) != MANIFEST, *portion
