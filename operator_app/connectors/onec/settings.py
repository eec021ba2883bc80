"""A 1C base as the local system, reached through its standard OData interface."""

from datetime import tzinfo
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta, field

from operator_app.core import zones
from operator_app.core.languages import later
from operator_app.core.mapping.formulas import Formulas
from operator_app.core.problems import BrokenRule
from operator_app.core.settings.base import (
    ADVANCED,
    OutsideSystemSettings,
    Section,
    check_url,
    only_with,
)
from operator_app.core.settings.http import CaFile, PlainHttpHost

ODATA_PATH = "/odata/standard.odata"
POLL_INTERVAL = 300.0  # seconds; offered where there is no plan


class RegisterSettings(Section, frozen=True, kw_only=True):
    """A register's balances, or the latest values of a periodic one."""

    register: Annotated[str, Meta(title="Register")]
    dimensions: Annotated[
        tuple[str, ...], Meta(title="Dimensions", description="A row for each set of their values")
    ]
    only: Annotated[
        dict[str, tuple[str, ...]],
        Meta(title="Only these values", description="Dimension = values; a reference is its GUID"),
    ] = field(default_factory=dict)
    attach: Annotated[
        dict[str, str],
        Meta(
            title="Fields added to the dimension's object",
            description="Field = resource. If empty, the rows are sent as a type of their own",
        ),
    ] = field(default_factory=dict)
    interval: Annotated[float, Meta(ge=1, le=604800, title="Read it whole every, seconds")] = 900.0

    def __post_init__(self) -> None:
        lists = {"dimensions": self.dimensions} | {f"only.{k}": v for k, v in self.only.items()}
        for place in (place for place, values in lists.items() if not values):
            raise BrokenRule(later("{0} must be set"), f"`{place}`")
        if self.attach and len(self.dimensions) > 1:
            raise BrokenRule(later("{0} needs exactly one of {1}"), "`attach`", "`dimensions`")

    @property
    def is_balance(self) -> bool:
        return self.register.startswith("AccumulationRegister.")


class OneCSettings(OutsideSystemSettings, frozen=True, kw_only=True, tag="1c"):
    url: Annotated[
        str, Meta(title="Address", description="https://server/base/odata/standard.odata/")
    ]
    user: Annotated[str, Meta(title="User")] = ""
    exchange_plan: Annotated[
        str,
        Meta(
            title="Exchange plan",
            description="“Choose from 1C…” lists them. It may stay empty",
        ),
    ] = ""
    exchange_node: Annotated[
        str, Meta(title="Node of the plan", description="Its GUID or its code")
    ] = ""
    types: Annotated[
        tuple[str, ...],
        Meta(title="Types to send", description="If empty, every published type"),
    ] = ()
    poll_interval: Annotated[
        float,
        Meta(
            ge=0,
            le=604800,
            title="Without a plan, compare versions every, seconds",
            description="Each time, 1C lists all objects of the types to send. 0 means never",
            extra=only_with("exchange_plan", ""),
        ),
    ] = 0.0
    registers: Annotated[
        dict[str, RegisterSettings], Meta(title="Prices and stock", extra=ADVANCED)
    ] = field(default_factory=dict)
    fill: Annotated[
        dict[str, dict[str, str | int | bool]],
        Meta(
            title="Filled in before a write",
            description="Field = expression, for each type",
            extra=ADVANCED,
        ),
    ] = field(default_factory=dict)
    external_ids: Annotated[
        dict[str, str],
        Meta(
            title="Attributes for the external id",
            description="Type = a text attribute in which a new object keeps its sender's id",
            extra=ADVANCED,
        ),
    ] = field(default_factory=dict)
    data_load_mode: Annotated[
        bool,
        Meta(
            title="Write in exchange mode",
            description="1C then skips most of its own checks and filling",
            extra=ADVANCED,
        ),
    ] = False
    time_zone: Annotated[
        str,
        Meta(
            title="Time zone of the base",
            description="Such as Europe/Moscow. If empty, this computer's",
            extra=ADVANCED,
        ),
    ] = ""
    page_size: Annotated[
        int, Meta(ge=2, le=10000, title="Objects in a page of a full load", extra=ADVANCED)
    ] = 200
    timeout: Annotated[
        float, Meta(gt=0, le=86400, title="Wait for a reply, seconds", extra=ADVANCED)
    ] = 300.0
    feed_timeout: Annotated[
        float, Meta(gt=0, le=86400, title="Wait for all changes, seconds", extra=ADVANCED)
    ] = 7200.0
    ca_file: CaFile = ""
    plain_http_host: PlainHttpHost = ""

    def __post_init__(self) -> None:
        check_url("url", self.url, "http", "https")
        try:
            if self.time_zone:
                self.zone()
        except (KeyError, ValueError, OSError):
            raise ValueError("`time_zone` is not a name such as Europe/Moscow") from None
        if self.polls and not self.types:
            raise BrokenRule(later("{0} is needed with {1}"), "`types`", "`poll_interval`")
        # Posting is a call of its own, which a second try would not know to repeat.
        if any("Posted" in table for table in self.fill.values()):
            raise BrokenRule(later("{0} belongs in {1}"), "`Posted`", "`constants`")
        self.formulas()  # making them checks them

    @property
    def root(self) -> str:
        """The interface's address, also where `url` is only the base's."""
        url = self.url.strip().rstrip("/")
        return url if url.lower().endswith(ODATA_PATH) else url + ODATA_PATH

    @property
    def known_types(self) -> tuple[str, ...]:
        return (*self.types, *self.register_types)

    def sends(self, type: str) -> bool:
        return not self.types or type in self.types or type in self.register_types

    def reads(self, type: str) -> bool:
        """Whether the plan's changes of this type are of any use."""
        return self.sends(type) or any(it.register == type for it in self.registers.values())

    @property
    def register_types(self) -> list[str]:
        """The entries of `registers` that are types of their own."""
        return [name for name, register in self.registers.items() if not register.attach]

    @property
    def polls(self) -> bool:
        return bool(self.poll_interval) and not self.exchange_plan

    def formulas(self) -> dict[str, Formulas]:
        return {
            type: Formulas(
                f'fill."{type}"',
                {k: it if isinstance(it, str) else str(it).lower() for k, it in table.items()},
                lambda path: path,
            )
            for type, table in self.fill.items()
        }

    def zone(self) -> tzinfo:
        return ZoneInfo(self.time_zone) if self.time_zone else zones.local()
