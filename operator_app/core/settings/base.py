"""What all sections of the settings share.

A field's Meta holds its range, and the title and description that forms show.
"""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Annotated, Any, ClassVar, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct

TOP = ""  # stands for the top-level node where a named node has its name

Direction = Literal["both", "send", "receive"]
ThreadCount = Annotated[int, Meta(ge=1, le=64)]
# Hints for forms, given as Meta(extra=ADVANCED | FILE).
ADVANCED: dict[str, Any] = {"advanced": True}  # the field is folded away
FILE: dict[str, Any] = {"browse": "file"}
FOLDER: dict[str, Any] = {"browse": "folder"}
# Not by urlsplit, which overlooks a password that has an unescaped /, ? or # in it.
_HOLDS_PASSWORD = re.compile(r"^[^/]*//[^/:\[]*:(?!\d+[/?#])[^@]*@|\?.*password=", re.IGNORECASE)


def only_with(field: str, *values: object) -> dict[str, Any]:
    """A hint for forms: show this field only while the other one has one of these values."""
    return {"only_with": (field, values)}


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class KindSettings(Section, frozen=True, kw_only=True, tag_field="kind"):
    """The settings of a system or a channel. A connector's subclass gives its `kind` as `tag`."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class ChannelSettings(KindSettings, frozen=True, kw_only=True):
    direction: Annotated[Direction, Meta(title="Direction")] = "both"
    types: Annotated[
        tuple[str, ...],
        Meta(title="Types to send", description="Names, or patterns such as Catalog.*"),
    ] = ("*",)
    schedule: Annotated[Literal["continuous", "interval", "manual"], Meta(title="Runs")] = (
        "continuous"
    )
    interval: Annotated[
        float,
        Meta(ge=0.1, le=604800, title="Interval, seconds", extra=only_with("schedule", "interval")),
    ] = 300.0
    receivers: Annotated[ThreadCount, Meta(title="Receiving threads", extra=ADVANCED)] = 1

    @property
    def sends(self) -> bool:
        return self.direction != "receive"

    @property
    def receives(self) -> bool:
        return self.direction != "send"

    @property
    def may_carry_service(self) -> bool:
        """False if its settings alone rule service messages out; see `core.service`."""
        return False

    def carries(self, remote_type: str) -> bool:
        """False for a type that a channel of this kind has no way to send."""
        return True

    def takes(self, type: str) -> bool:
        return self.sends and any(fnmatchcase(type, pattern) for pattern in self.types)


class SystemSettings(KindSettings, frozen=True, kw_only=True):
    in_home: ClassVar[bool] = False  # True if the objects are kept in the home itself

    @property
    def known_types(self) -> Collection[str]:
        """The types that these settings alone show the system to hold."""
        return ()


class OutsideSystemSettings(SystemSettings, frozen=True, kw_only=True):
    """A system that is asked for its changes on an interval."""

    interval: Annotated[float, Meta(ge=0.05, le=86400, title="Look for changes every, seconds")] = (
        5.0
    )


def check_url(name: str, url: str, *schemes: str) -> None:
    """For `__post_init__`. The error never repeats the URL, which may hold a password."""
    if _HOLDS_PASSWORD.search(url):
        raise ValueError(f"`{name}` holds a password: save that as a secret instead")
    if urlsplit(url).scheme not in schemes:
        raise ValueError(f"`{name}` must start with {' or '.join(f'{s}://' for s in schemes)}")
