import zipfile

import pytest

from operator_app.connectors.commerceml import packet, reader
from operator_app.connectors.commerceml.exports import Action
from operator_app.core.problems import Trouble
from tests.support.commerceml import (
    catalog_file,
    document,
    offer,
    offers_file,
    orders_file,
    product,
    products,
    tag,
    zipped,
)


def with_doctype(declarations, name):
    head, rest = catalog_file([product("p1", name)]).split(b"\n", 1)
    return head + f"<!DOCTYPE x [{declarations}]>".encode() + rest


def packets(shop):
    return list((shop.home.path / "exports" / "packets").iterdir())


def test_broken_xml_fails_its_export_with_file_and_line_and_changes_nothing(shop):
    shop.apply(catalog=catalog_file(products([1])))
    before = shop.dump()
    offers = [offer(f"p{n}", 1) for n in range(1000)]
    offers[900] = offer("p900", name="Гайки & болты")
    failed = shop.apply(catalog=catalog_file(products([1, 2], "Новое")), offers=offers_file(offers))
    assert failed.state == "failed"
    assert failed.problem.title().startswith("offers.xml, line 904: the XML is broken")
    assert shop.dump() == before

    assert shop.act(failed.id, Action.RETRY).state == "failed"
    taken = shop.act(failed.id, Action.TAKE)
    assert (shop.active(), shop.offers()) == ({"p1", "p2"}, {})
    assert shop.remarks(taken) == [("offers.xml", 904, "", "broken_xml")]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "broken_xml"),
        (b"id;name\n1;2", "broken_xml"),
        (b"<html><body>502</body></html>", "not_commerceml"),
        (b"<list>" + b"<item/>" * 100_000 + b"</list>", "not_commerceml"),
        (catalog_file([product("p1", "a&nbsp;b")]), "broken_xml"),
        (catalog_file([product("p1", extra="<a>" * 300 + "</a>" * 300)]), "broken_xml"),
        (catalog_file(products([1])).replace(b"utf-8", b"klingon"), "broken_xml"),
        (catalog_file(products([1])) * 2, "broken_xml"),
    ],
    ids=["empty", "csv", "html", "long", "entity", "deep", "encoding", "twice"],
)
def test_what_is_no_commerceml_fails_with_its_cause(local_shop, content, code):
    export = local_shop.apply(catalog=content)
    assert (export.state, export.problem.code, local_shop.products()) == ("failed", code, {})


def test_no_entity_is_expanded(local_shop, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    outside = f'<!ENTITY e9 SYSTEM "{(tmp_path / "private.txt").as_uri()}">'
    laughs = '<!ENTITY e0 "ha">' + "".join(
        f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9)
    )
    for declarations in (outside, laughs):
        export = local_shop.apply(catalog=with_doctype(declarations, "&e9;"))
        assert (export.state, export.problem.code) == ("failed", "xml_entities")
    assert local_shop.products() == {}


def test_a_record_past_the_limit_is_refused(local_shop, monkeypatch):
    monkeypatch.setattr(reader, "LARGEST_RECORD", 2**18)
    assert local_shop.apply(catalog=catalog_file(products(range(10_000)))).state == "done"
    huge = catalog_file([product("p1", extra=tag("a", 1) * 50_000)])
    assert local_shop.apply(catalog=huge).problem.code == "record_too_large"


@pytest.mark.parametrize("name", ["../../x.xml", "/x.xml", "import_files\\..\\..\\..\\x.jpg"])
def test_a_zip_with_a_name_that_leaves_its_folder_is_refused_whole(local_shop, tmp_path, name):
    with pytest.raises(Trouble, match="cannot be the name"):
        local_shop.add({"a.zip": zipped({"import.xml": catalog_file([]), name: b"x"})})
    assert (list(tmp_path.rglob("x.*")), packets(local_shop), local_shop.states()) == ([], [], [])


def test_a_zip_is_refused_by_its_declared_size_and_cannot_lie_about_it(local_shop):
    local_shop.configure(exports={"size_limit": 1})
    archive = zipped({"import.xml": bytes(2**22)})
    with pytest.raises(Trouble, match="past the limit of 1 MB"):
        local_shop.add({"a.zip": archive})
    lying = archive.replace((2**22).to_bytes(4, "little"), (100).to_bytes(4, "little"))
    with pytest.raises(Trouble, match="cannot be unpacked"):
        local_shop.add({"a.zip": lying})
    assert packets(local_shop) == []


@pytest.mark.parametrize("limit", ["MOST_FILES", "LARGEST_ZIP_DIRECTORY"])
def test_a_zip_of_too_many_files_is_refused(local_shop, monkeypatch, limit):
    monkeypatch.setattr(packet, limit, 100)
    with pytest.raises(Trouble, match="files that come together"):
        local_shop.add({"a.zip": zipped({f"{n}.jpg": b"" for n in range(101)})})


def test_a_zip_from_russian_windows_keeps_its_names(local_shop, tmp_path):
    goods = [product("p1", extra=tag("Картинка", "import_files/ёж.jpg"))]
    archive = zipped({"import.xml": catalog_file(goods), "import_files/XY.jpg": b"picture"})
    local_shop.apply({"a.zip": archive.replace(b"/XY.jpg", "/ёж.jpg".encode("cp866"))})
    assert local_shop.products()["p1"].pictures[0].file


def test_a_zip_packed_by_a_method_with_no_bound_on_memory_is_refused(local_shop, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("import.xml", catalog_file([]))
    with pytest.raises(Trouble, match="not supported"):
        local_shop.add({"a.zip": (tmp_path / "a.zip").read_bytes()})


def test_a_folder_without_an_export_is_refused_and_orders_alone_are_kept(local_shop):
    with pytest.raises(Trouble, match="no CommerceML file"):
        local_shop.add({"notes.txt": b"mine"})
    assert local_shop.apply(orders=orders_file()).state == "not_applied"


def test_a_database_with_other_tables_of_our_names_is_left_alone(shop):
    shop.ask(lambda storefront: storefront.run("CREATE TABLE products (title TEXT)"))
    shop.add(catalog=catalog_file(products([1])))
    with pytest.raises(Trouble, match="tables cannot be made"):
        shop.work()
    assert (shop.states(), shop.sql("SELECT * FROM products")) == (["pending"], [])


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (catalog_file([product("p1", extra="<a/>" * 600_000)]), "record_of_too_many_elements"),
        (document("<Каталог/>" * 2000), "too_many_export_sections"),
    ],
    ids=["elements", "sections"],
)
def test_a_small_file_that_would_take_much_memory_is_refused(local_shop, content, code):
    id = local_shop.add(catalog=content)
    assert local_shop.export(id).parts[0].problem.code == code


def test_a_damaged_zip_is_refused_as_such_and_never_passes_for_an_outage(local_shop):
    """An outage would hold up every other file of the watched folder."""
    archive = zipped({"import.xml": catalog_file([]), "import_files/a.jpg": b"picture"})
    path, kinds = local_shop.drop_folder / "a.zip", set()
    for place in range(archive.index(b"PK\1\2"), len(archive)):
        path.write_bytes(archive[:place] + b"\xff" + archive[place + 1 :])
        try:
            packet.keep(local_shop.store, [("a.zip", path)], size_limit=1, digests=False)
        except Trouble as trouble:
            kinds.add(trouble.problem.kind)
    assert kinds == {"refusal"}
