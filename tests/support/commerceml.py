"""CommerceML files, written as 1C writes them."""

import io
import zipfile

NAMESPACE = "urn:1C.ru:commerceml_2"
RETAIL = "retail"


def tag(name, content):
    """Nothing for None."""
    return "" if content is None else f"<{name}>{content}</{name}>"


def product(id, name="", *, sku=None, groups=None, extra=""):
    links = None if groups is None else "".join(tag("Ид", group) for group in groups)
    name = f"Товар {id}" if name == "" else name
    fields = tag("Ид", id) + tag("Артикул", sku) + tag("Наименование", name) + tag("Группы", links)
    return tag("Товар", fields + extra)


def products(ids, name=""):
    return [product(f"p{id}", name) for id in ids]


def offer(id, price=None, quantity=None, *, name="Предложение", warehouses=None, extra=""):
    """`price` is an amount of the retail type, or amounts by type."""
    amounts = price if isinstance(price, dict) else {RETAIL: price}
    prices = "".join(
        tag("Цена", tag("ИдТипаЦены", type) + tag("ЦенаЗаЕдиницу", amount) + tag("Валюта", "руб"))
        for type, amount in amounts.items()
    )
    stock = "".join(
        f'<Склад ИдСклада="{warehouse}" КоличествоНаСкладе="{amount}"/>'
        for warehouse, amount in (warehouses or {}).items()
    )
    fields = tag("Ид", id) + tag("Наименование", name)
    fields += tag("Цены", None if price is None else prices) + tag("Количество", quantity)
    return tag("Предложение", fields + stock + extra)


def group(id, *children):
    return tag(
        "Группа",
        tag("Ид", id) + tag("Наименование", f"Группа {id}") + tag("Группы", "".join(children)),
    )


def classifier(*groups, catalog="main", extra=""):
    return tag("Классификатор", tag("Ид", catalog) + tag("Группы", "".join(groups)) + extra)


def section(name, head, list_name, items, full):
    flag = "" if full is None else f' СодержитТолькоИзменения="{str(not full).lower()}"'
    lines = "\n".join(items)
    return f"<{name}{flag}>{head}<{list_name}>\n{lines}\n</{list_name}></{name}>"


def catalog_section(items, full=False, catalog="main"):
    return section("Каталог", tag("Ид", catalog), "Товары", items, full)


def offers_section(items, full=False, catalog="main", name="ПакетПредложений"):
    return section(name, tag("Ид", f"{catalog}#"), "Предложения", items, full)


def document(*sections, hour=10, date=None, namespace=NAMESPACE, encoding="utf-8"):
    """The first record of the first section stands on line 4."""
    date = f"2024-03-01T{hour:02}:00:00" if date is None else date
    xmlns = f' xmlns="{namespace}"' if namespace else ""
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n'
        f'<КоммерческаяИнформация{xmlns} ВерсияСхемы="2.07" ДатаФормирования="{date}">\n'
        f"{''.join(sections)}\n</КоммерческаяИнформация>\n"
    ).encode(encoding)


def catalog_file(items, *, full=False, catalog="main", groups=(), **options):
    head = classifier(*groups, catalog=catalog) if groups else ""
    return document(head, catalog_section(items, full, catalog), **options)


def offers_file(items, *, full=False, catalog="main", **options):
    return document(offers_section(items, full, catalog), **options)


def orders_file():
    return document(tag("Документ", tag("Ид", "order-1") + tag("Номер", 1)))


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return archive.getvalue()
