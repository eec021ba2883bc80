"""A SQL database as the local system: which table holds which type."""

from typing import Annotated

from msgspec import Meta, field

from operator_app.core.settings.base import ADVANCED, OutsideSystemSettings, Section, check_url


class RowSettings(Section, frozen=True, kw_only=True):
    """How fields lie in the rows of one table."""

    table: Annotated[str, Meta(min_length=1, title="Table")]
    columns: Annotated[
        dict[str, str],
        Meta(
            title="Columns",
            description="Field = column. If empty, every column is a field of the same name",
        ),
    ] = field(default_factory=dict)
    references: Annotated[
        dict[str, str],
        Meta(
            title="References",
            description="Field = the type that it refers to. Foreign keys need no entry",
        ),
    ] = field(default_factory=dict)
    rest: Annotated[str, Meta(title="JSON column for all other fields", extra=ADVANCED)] = ""

    def __post_init__(self) -> None:
        if len(set(self.columns.values())) < len(self.columns):
            raise ValueError("`columns` puts two fields into one column")


class LinesSettings(RowSettings, frozen=True, kw_only=True):
    """A list of lines, kept in a child table."""

    parent: Annotated[str, Meta(min_length=1, title="Column with the owner's id")]
    position: Annotated[
        str,
        Meta(title="Column with the line's number", description="If empty, the primary key"),
    ] = ""


class TableSettings(RowSettings, frozen=True, kw_only=True):
    """Listed under the type's local name."""

    id: Annotated[str, Meta(min_length=1, title="Column with the id")] = "id"
    deleted: Annotated[
        str,
        Meta(title="Column that marks a deletion", description="If empty, the row is deleted"),
    ] = ""
    skip_other_fields: Annotated[
        bool,
        Meta(
            title="Skip fields that have no column",
            description="Otherwise a message with such a field fails",
        ),
    ] = False
    triggers: Annotated[
        bool,
        Meta(
            title="Triggers register the changes",
            description="Switch off if the application fills exchange_changes itself",
            extra=ADVANCED,
        ),
    ] = True
    lines: Annotated[
        dict[str, LinesSettings], Meta(title="Lines", description="A child table for each field")
    ] = field(default_factory=dict)
    schema: Annotated[str, Meta(title="Schema", extra=ADVANCED)] = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if both := sorted(self.lines.keys() & self.columns.keys()):
            raise ValueError(f"`{both[0]}` is in both `columns` and `lines`")


class SqlSettings(OutsideSystemSettings, frozen=True, kw_only=True, tag="sql"):
    url: Annotated[
        str,
        Meta(title="Address", description="postgresql://user@host/database, or sqlite:///file"),
    ]
    tables: Annotated[
        dict[str, TableSettings], Meta(title="Tables", description="One for each type")
    ] = field(default_factory=dict)
    schema: Annotated[
        str,
        Meta(
            title="Schema of the exchange's own tables",
            description="If empty, the one that has them already, or that of the tables above",
            extra=ADVANCED,
        ),
    ] = ""

    def __post_init__(self) -> None:
        check_url("url", self.url, "postgresql", "postgres", "sqlite")
        if self.is_sqlite and (self.schema or any(t.schema for t in self.tables.values())):
            raise ValueError("`schema` is for PostgreSQL only")
        places = [(table.schema, table.table) for table in self.tables.values()]
        places += [
            (table.schema, lines.table)
            for table in self.tables.values()
            for lines in table.lines.values()
        ]
        if twice := [name for schema, name in places if places.count((schema, name)) > 1]:
            raise ValueError(f"`tables` uses the table `{twice[0]}` twice")

    @property
    def known_types(self) -> list[str]:
        return list(self.tables)

    @property
    def is_sqlite(self) -> bool:
        return self.url.lower().startswith("sqlite:")
