"""How one type of object is identified and mapped."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta

from operator_app.core.mapping import TypeMapping
from operator_app.core.settings.base import ADVANCED, Direction, Section, only_with

Fields = tuple[str, ...]
Scalar = str | int | float | bool

_WIDE = {"share": 2}  # a hint for forms: an expression needs more room than a name


class TypeSettings(Section, frozen=True, kw_only=True, dict=True):
    """Listed under the type's local name. Field names are local too, unless said otherwise."""

    direction: Annotated[Direction | Literal["none"], Meta(title="Direction")] = "both"
    natural_key: Annotated[
        Fields,
        Meta(title="Natural key", description="Fields that tell one object from another"),
    ] = ()
    further_keys: Annotated[
        tuple[Fields, ...],
        Meta(title="Further natural keys", description="Tried in order when the first finds none"),
    ] = ()
    idempotency_key: Annotated[
        Fields,
        Meta(
            title="Idempotency key",
            description="Fields that tell one message from another, whatever its envelope's id",
            extra=ADVANCED,
        ),
    ] = ()
    remote_name: Annotated[str, Meta(title="Name in the exchange")] = ""
    rename: Annotated[
        dict[str, str],
        Meta(title="Renamed fields", description="Local name = name in the exchange"),
    ] = {}  # noqa: RUF012 - msgspec copies it
    drop: Annotated[Fields, Meta(title="Fields neither sent nor taken")] = ()
    constants: Annotated[
        dict[str, Scalar],
        Meta(title="Constant fields", description="Set in every object that comes in"),
    ] = {}  # noqa: RUF012
    defaults: Annotated[
        dict[str, Scalar],
        Meta(title="Default values", description="For fields that come in empty, or not at all"),
    ] = {}  # noqa: RUF012
    values: Annotated[
        dict[str, dict[str, Scalar | tuple[Scalar, ...]]],
        Meta(title="Tables of values", description="Local value = value in the exchange"),
    ] = {}  # noqa: RUF012
    incoming: Annotated[
        dict[str, str],
        Meta(
            title="Computed on receiving",
            description="Local field = expression: Товары.Сумма = Количество * Цена",
            extra=_WIDE,
        ),
    ] = {}  # noqa: RUF012
    outgoing: Annotated[
        dict[str, str],
        Meta(
            title="Computed on sending",
            description="Field in the exchange = expression",
            extra=_WIDE,
        ),
    ] = {}  # noqa: RUF012
    take_if: Annotated[
        str,
        Meta(
            title="Receive only if", description="An object that ceases to meet it is deleted here"
        ),
    ] = ""
    send_if: Annotated[
        str,
        Meta(title="Send only if", description="An object that ceases to meet it is withdrawn"),
    ] = ""
    never_overwrite: Annotated[Fields, Meta(title="Fields set only in a new object")] = ()
    owns: Annotated[
        Fields,
        Meta(title="Fields that this node owns", description="Its value always wins in these"),
    ] = ()
    line_keys: Annotated[
        dict[str, Fields],
        Meta(
            title="Keys of lines",
            description="List = the columns that tell one of its rows from another",
            extra=ADVANCED,
        ),
    ] = {}  # noqa: RUF012
    reference: Annotated[
        Literal["default", "link", "keep", "fixed", "empty"],
        Meta(
            title="References, if the sender never sends this type",
            description="Found through the ID map or the same GUID; kept; a fixed id; or empty",
            extra=ADVANCED,
        ),
    ] = "default"
    fixed_id: Annotated[
        str, Meta(title="Fixed id", extra=ADVANCED | only_with("reference", "fixed"))
    ] = ""

    def __post_init__(self) -> None:
        if self.reference == "fixed" and not self.fixed_id:
            raise ValueError('`fixed_id` is needed with reference = "fixed"')
        _ = self.mapping  # making it checks it

    @cached_property
    def mapping(self) -> TypeMapping:
        return TypeMapping(
            rename=self.rename,
            drop=self.drop,
            constants=self.constants,
            defaults=self.defaults,
            values=self.values,
            incoming=self.incoming,
            outgoing=self.outgoing,
            take_if=self.take_if,
            send_if=self.send_if,
        )

    @property
    def natural_keys(self) -> list[Fields]:
        return [key for key in (self.natural_key, *self.further_keys) if key]
