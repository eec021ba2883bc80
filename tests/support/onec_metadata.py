"""The stand-in's configuration: its own small `$metadata`, and a reader of any `$metadata`."""

import re
from dataclasses import dataclass, field

from lxml import etree

EDM = "{http://schemas.microsoft.com/ado/2009/11/edm}"

_CATALOG = "Ref_Key:Guid DataVersion Description DeletionMark:Boolean Predefined:Boolean "
_RECORDER = "Recorder Recorder_Type "

# `Name:Type` is an Edm type (String if absent); `X_Key>Set` refers to a published set.
# A part is listed as `Owner_Part`. The first item is the key.
TRADE = {
    "ExchangePlan_Обмен": ("Ref_Key", "Ref_Key:Guid Code Description ReceivedNo:Int64"),
    "Catalog_Валюты": ("Ref_Key", _CATALOG + "Code"),
    "Catalog_Контрагенты": ("Ref_Key", _CATALOG + "ИНН КПП Комментарий"),
    "Catalog_Номенклатура": (
        "Ref_Key",
        _CATALOG + "Code IsFolder:Boolean Parent_Key>Catalog_Номенклатура Артикул Вес:Double "
        "СрокГодности:Int64 Фото:Stream Фото_Base64Data:Binary Фото_Type",
    ),
    "Catalog_Номенклатура_Свойства": ("", "Значение Значение_Type"),
    "Document_ЗаказКлиента": (
        "Ref_Key",
        "Ref_Key:Guid DataVersion Number Date:DateTime DeletionMark:Boolean Posted:Boolean "
        "Контрагент_Key>Catalog_Контрагенты Валюта_Key>Catalog_Валюты Склад_Key:Guid "
        "СуммаДокумента:Double ДатаОтгрузки:DateTime Комментарий НомерПоДаннымКлиента "
        "Основание Основание_Type",
    ),
    "Document_ЗаказКлиента_Товары": (
        "",
        "Номенклатура_Key>Catalog_Номенклатура СтавкаНДС_Key:Guid Количество:Double Цена:Double "
        "Содержание",
    ),
    "AccumulationRegister_Заказы": ("Recorder Recorder_Type", _RECORDER),
    "AccumulationRegister_Заказы_RecordSet": (
        "",
        _RECORDER + "Period:DateTime Номенклатура_Key>Catalog_Номенклатура Заказано:Double",
    ),
    "InformationRegister_Цены": (
        "Period Номенклатура_Key Вид",
        "Period:DateTime Номенклатура_Key>Catalog_Номенклатура Вид Цена:Double",
    ),
}


def metadata_of(configuration, **balances):
    """`$metadata` in the layout of a real base. `balances` has the fields of registers' Balance."""
    tables = {name: [key, fields] for name, (key, fields) in configuration.items() if key}
    rows = {f"{name}_Balance": fields for name, fields in balances.items()}
    for name, (key, fields) in configuration.items():
        if not key:
            owner, part = name.rsplit("_", 1)
            register = part == "RecordSet"
            row = f"{owner if register else name}_RowType"
            rows[row] = f"{'' if register else 'Ref_Key:Guid'} LineNumber:Int64 {fields}"
            row_key = f"{tables[owner][0]} LineNumber"
            if owner.startswith("InformationRegister_"):  # its dimensions end at a "|"
                dimensions = [re.split("[:>]", it)[0] for it in fields.split("|")[0].split()]
                row_key = " ".join(it for it in dimensions if it != "Active")
                rows[row] = rows[row].replace("|", "")
            tables[f"{owner}_RecordType" if register else name] = [row_key, rows[row]]
            tables[owner][1] += f" {part}:Collection(StandardODATA.{row})"

    def properties(fields):
        for spec in fields.split():
            name, _, type = spec.partition(":")
            name, refers, _ = name.partition(">")
            type = type if "(" in type else f"Edm.{'Guid' if refers else type or 'String'}"
            yield f'<Property Name="{name}" Type="{type}" Nullable="true"/>'

    parts = []
    for name, (key, fields) in tables.items():
        links = dict(spec.split("_Key>") for spec in fields.split() if ">" in spec)
        parts += [
            f'<EntityType Name="{name}" OpenType="true"><Key>',
            *(f'<PropertyRef Name="{part}"/>' for part in key.split()),
            "</Key>",
            *properties(fields),
            *(
                f'<NavigationProperty Name="{link}" Relationship="StandardODATA.{name}_{link}"/>'
                for link in links
            ),
            "</EntityType>",
            *(
                f'<Association Name="{name}_{link}"><End Role="Begin" Type="StandardODATA.{name}"/>'
                f'<End Role="End" Type="StandardODATA.{target}"/></Association>'
                for link, target in links.items()
            ),
        ]
    for name, fields in rows.items():
        parts += [f'<ComplexType Name="{name}">', *properties(fields), "</ComplexType>"]
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<edmx:Edmx xmlns:edmx="http://schemas.microsoft.com/ado/2007/06/edmx" Version="1.0">'
        f'<edmx:DataServices><Schema xmlns="{EDM[1:-1]}" Namespace="StandardODATA">'
        f"{''.join(parts)}</Schema></edmx:DataServices></edmx:Edmx>"
    ).encode()


@dataclass
class Table:
    key: list[str]
    fields: dict[str, str]  # name: Edm type, or the name of a row type
    parts: dict[str, "Table"] = field(default_factory=dict)


def tables_of(metadata, keyed=True):
    """Written apart from the product's reader, so that the two cannot share a mistake."""
    tables = {
        element.get("Name"): Table(
            [part.get("Name") for part in element.iter(f"{EDM}PropertyRef")],
            {
                it.get("Name"): it.get("Type").rstrip(")").rpartition(".")[2]
                for it in element.iter(f"{EDM}Property")
                if it.get("Type") != "Edm.Stream"
            },
        )
        for element in etree.fromstring(metadata).iter(f"{EDM}EntityType", f"{EDM}ComplexType")
    }
    for table in tables.values():
        table.parts = {n: tables[t] for n, t in table.fields.items() if t.endswith("_RowType")}
    return {name: table for name, table in tables.items() if bool(table.key) == keyed}
