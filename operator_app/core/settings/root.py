"""The settings of a whole home, and their way from and to plain tables."""

import re
from functools import reduce
from operator import getitem, or_
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, field

from operator_app.connectors.commerceml.settings import ExportSettings, StorefrontSettings
from operator_app.connectors.sql.settings import TableSettings
from operator_app.core.causes.home import BAD_SETTINGS
from operator_app.core.registry import CHANNELS, SYSTEMS
from operator_app.core.settings.alerts import AlertSettings
from operator_app.core.settings.base import ChannelSettings, Section, SystemSettings, ThreadCount
from operator_app.core.settings.types import TypeSettings
from operator_app.core.settings.upkeep import UpkeepSettings

if TYPE_CHECKING:
    AnyChannelSettings = ChannelSettings
    AnySystemSettings = SystemSettings
else:  # msgspec picks a union's member by `kind`
    AnyChannelSettings = reduce(or_, CHANNELS)
    AnySystemSettings = reduce(or_, SYSTEMS)

RESERVED_NAMES = frozenset({"system", "storefront", "upload", "alerts"})
_CHANNEL_NAME = re.compile(r"\w[\w.-]{0,63}")
_DEFAULT_TYPE = TypeSettings()
_MONTH = 30 * 86400


class ThreadSettings(Section, frozen=True, kw_only=True):
    changes: Annotated[ThreadCount, Meta(title="Changes")] = 1
    outbox: Annotated[ThreadCount, Meta(title="Outbox, for each channel")] = 4
    inbox: Annotated[ThreadCount, Meta(title="Inbox")] = 4


class RetrySettings(Section, frozen=True, kw_only=True):
    attempts: Annotated[int, Meta(ge=1, le=1000, title="Attempts")] = 5
    first_delay: Annotated[
        float,
        Meta(ge=0, le=86400, title="First delay, seconds", description="Doubles every attempt"),
    ] = 5.0
    longest_delay: Annotated[float, Meta(ge=0, le=_MONTH, title="Longest delay, seconds")] = 3600.0
    wait_limit: Annotated[
        float, Meta(ge=0, le=_MONTH, title="Wait for a missing object, seconds")
    ] = 86400.0


class HandlerSettings(Section, frozen=True, kw_only=True):
    files: Annotated[tuple[str, ...], Meta(title="Handler files")] = ()


class Settings(Section, frozen=True, kw_only=True):
    node: Annotated[
        str, Meta(max_length=200, title="Node", description="This installation's name")
    ] = ""
    threads: ThreadSettings = field(default_factory=ThreadSettings)
    retry: RetrySettings = field(default_factory=RetrySettings)
    handlers: HandlerSettings = field(default_factory=HandlerSettings)
    system: AnySystemSettings = field(default_factory=next(iter(SYSTEMS)))
    types: dict[str, TypeSettings] = field(default_factory=dict)
    channels: dict[str, AnyChannelSettings] = field(default_factory=dict)
    exports: ExportSettings = field(default_factory=ExportSettings)
    storefront: StorefrontSettings = field(default_factory=StorefrontSettings)
    alerts: AlertSettings = field(default_factory=AlertSettings)
    upkeep: UpkeepSettings = field(default_factory=UpkeepSettings)

    def __post_init__(self) -> None:
        if self.channels and not self.node.strip():
            raise ValueError("`node` needs a name once there is a channel")
        for name in self.channels:
            if not is_channel_name(name):
                raise ValueError(f"`channels.{name}` cannot be a channel's name")
        if len({secret_key(name) for name in self.channels}) < len(self.channels):
            raise ValueError("two `channels` have names so alike that they would share a secret")
        remote_names = [rules.remote_name or name for name, rules in self.types.items()]
        if len(set(remote_names)) < len(remote_names):
            raise ValueError("two `types` have one `remote_name`")

    @property
    def sends(self) -> bool:
        return any(channel.sends for channel in self.channels.values())

    def of_type(self, local_type: str) -> TypeSettings:
        return self.types.get(local_type, _DEFAULT_TYPE)


def is_channel_name(name: str) -> bool:
    return name.lower() not in RESERVED_NAMES and bool(_CHANNEL_NAME.fullmatch(name))


def secret_key(name: str) -> str:
    """A secret's name as it stands in an environment variable."""
    return re.sub(r"\W", "_", name).upper()


def from_tables(tables: dict[str, Any]) -> Settings:
    """Validates settings given as plain values; raises Trouble that names the wrong key."""
    try:
        return msgspec.convert(tables, Settings)
    except msgspec.ValidationError as error:
        raise BAD_SETTINGS(reason=_name_entry(tables, str(error))) from None


def to_tables(settings: Settings) -> dict[str, Any]:
    tables: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(settings))
    return tables


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """`old` with the keys of `new` changed. A table whose `kind` changes starts afresh."""
    if new.get("kind", old.get("kind")) != old.get("kind"):
        return new
    return old | {
        key: merged(old[key], value)
        if isinstance(value, dict) and isinstance(old.get(key), dict)
        else value
        for key, value in new.items()
    }


def _name_entry(tables: dict[str, Any], reason: str) -> str:
    """msgspec writes `channels[...]`; the operator needs to know which one."""
    kinds = {"channels": AnyChannelSettings, "types": TypeSettings, "system.tables": TableSettings}
    for section, kind in kinds.items():
        if f"$.{section}[...]" in reason:
            for name, entry in reduce(getitem, section.split("."), tables).items():
                try:
                    msgspec.convert(entry, kind)
                except msgspec.ValidationError:
                    reason = reason.replace("[...]", f".{name}", 1)
                    break
    return reason.replace("`$.", "`")
