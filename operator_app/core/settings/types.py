"""How one type of object is identified and mapped."""

from typing import Annotated, Literal

from msgspec import Meta

from operator_app.core.settings.base import ADVANCED, Direction, Section, only_with

Fields = tuple[str, ...]


class TypeSettings(Section, frozen=True, kw_only=True):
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
        dict[str, str | int | float | bool],
        Meta(title="Constant fields", description="Set in every object that comes in"),
    ] = {}  # noqa: RUF012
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
        if len(set(self.rename.values())) < len(self.rename):
            raise ValueError("`rename` gives two fields one name")

    @property
    def natural_keys(self) -> list[Fields]:
        return [key for key in (self.natural_key, *self.further_keys) if key]
