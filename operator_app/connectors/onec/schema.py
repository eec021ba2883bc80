"""Reads from `$metadata` which types a base publishes, and their fields."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from sys import intern

from operator_app.connectors.onec.entity import Entity
from operator_app.connectors.onec.shapes import (
    KINDS,
    NAMESPACE,
    UNPUBLISHED,
    Field,
    FieldKind,
    Shape,
    set_of,
    type_of,
)
from operator_app.connectors.onec.xml import Element, parse_in_steps

_EDMX = "{http://schemas.microsoft.com/ado/2007/06/edmx}Edmx"
_EDM = "{http://schemas.microsoft.com/ado/2009/11/edm}"
_TAGS = [_EDM + tag for tag in ("EntityType", "ComplexType", "Association", "FunctionImport")]
_PLAN = "ExchangePlan_"

# They name an object or its version, and are no part of what it says.
_LEFT_OUT = frozenset({"Ref_Key", "DataVersion"})
_LEFT_OUT_OF_ROWS = frozenset({"Ref_Key", "Recorder", "Recorder_Key"})


@dataclass
class _Declared:
    key: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)  # name: type
    links: dict[str, str] = field(default_factory=dict)  # name: association


class Schema:
    """A large configuration has thousands of types, so each is worked out when first needed."""

    def __init__(self, metadata: Iterable[bytes]) -> None:
        self._declared: dict[str, _Declared] = {}
        self._targets: dict[str, str] = {}  # association: type
        self._unlisted: set[str] = set()
        self._entities: dict[str, Entity] = {}
        for _, elements, _ in parse_in_steps(metadata, _EDMX, _TAGS):
            for element in elements:
                self._declare(element)
        whole = [
            name
            for name, declared in self._declared.items()
            if declared.key and "LineNumber" not in declared.key and name.isidentifier()
            if not name.endswith("_RecordType") and not name.startswith("DocumentJournal_")
        ]
        self.plans = sorted(name.removeprefix(_PLAN) for name in whole if name.startswith(_PLAN))
        self.types = frozenset(type_of(name) for name in whole if not name.startswith(_PLAN))

    def entity(self, type: str) -> Entity | None:
        if type not in self._entities and type in self.types:
            name = set_of(type)
            declared = self._declared[name]
            key = {
                it: KINDS.get(declared.properties.get(it, ""), FieldKind.TEXT)
                for it in declared.key
            }
            self._entities[type] = Entity(type, name, key, self._shape(name, _LEFT_OUT))
        return self._entities.get(type)

    def properties_of(self, name: str) -> Collection[str]:
        """Of anything that `$metadata` declares, such as a virtual table's rows."""
        return self._declared.get(name, _Declared()).properties.keys()

    def key_of(self, name: str) -> Collection[str]:
        return self._declared.get(name, _Declared()).key

    def referrers(self, field: str, types: Iterable[str]) -> Iterator[tuple[str, Field]]:
        """The tables of these types that have a reference of this name, and that reference."""
        for entity in filter(None, map(self.entity, types)):
            tables = {entity.set: entity.shape} | {
                f"{entity.set}_{'RecordType' if it.name == 'RecordSet' else it.name}": it.shape
                for it in entity.shape.fields
                if it.kind is FieldKind.ROWS and it.shape
            }
            for name, shape in tables.items():
                found = shape.by_name.get(field)
                if found and found.kind is FieldKind.REFERENCE and name in self._declared:
                    yield name, found

    def _declare(self, element: Element) -> None:
        name = element.get("Name", "")
        if element.tag == f"{_EDM}Association":
            for end in element.iterfind(f"{_EDM}End[@Role='End']"):
                self._targets[NAMESPACE + name] = type_of(end.get("Type", ""))
        elif element.tag != f"{_EDM}FunctionImport":
            self._declared[name] = _Declared(
                [it.get("Name", "") for it in element.iter(f"{_EDM}PropertyRef")],
                {
                    intern(it.get("Name", "")): intern(it.get("Type", ""))
                    for it in element.iter(f"{_EDM}Property")
                },
                {
                    it.get("Name", ""): it.get("Relationship", "")
                    for it in element.iter(f"{_EDM}NavigationProperty")
                },
            )

    def _shape(self, name: str, left_out: frozenset[str], around: tuple[str, ...] = ()) -> Shape:
        properties = self._declared[name].properties
        composite = {
            source
            for source, type in properties.items()
            if type == FieldKind.TEXT and f"{source}_Type" in properties
        }
        fields = []
        for source, type in properties.items():
            if source in left_out or type == "Edm.Stream":
                continue
            if source in composite:
                fields.append(Field(source, source, FieldKind.COMPOSITE))
            elif type == FieldKind.GUID and source.endswith("_Key"):
                short = source.removesuffix("_Key")
                fields.append(Field(short, source, FieldKind.REFERENCE, self._target(name, short)))
            elif source.removesuffix("_Type") not in composite:
                fields.append(self._plain(source, type, (*around, name)))
        return Shape(fields, frozenset(properties), self._unlisted)

    def _plain(self, source: str, type: str, around: tuple[str, ...]) -> Field:
        inner = type.removeprefix("Collection(").removesuffix(")").removeprefix(NAMESPACE)
        nested = inner in self._declared and inner not in around
        shape = self._shape(inner, _LEFT_OUT_OF_ROWS, around) if nested else None
        if type.startswith("Collection("):
            return Field(source, source, FieldKind.ROWS, shape=shape)
        return Field(
            source,
            source,
            FieldKind.RECORD if shape else KINDS.get(type, FieldKind.TEXT),
            "",
            shape,
        )

    def _target(self, owner: str, field: str) -> str:
        """Rows declare no links: the entity that lists the same rows does."""
        table = owner.removesuffix("_RowType")
        for name in (owner, table, f"{table}_RecordType"):
            if (declared := self._declared.get(name)) and field in declared.links:
                return self._targets.get(declared.links[field], UNPUBLISHED + field)
        return UNPUBLISHED + field
