"""Pictures under odd names, and the purge of replaced ones."""

import pytest

from operator_app.connectors.commerceml import files
from operator_app.connectors.commerceml.named_files import NamedFiles
from tests.support.commerceml import catalog_file, product, tag, zipped

DAY = 86400


def showing(*names, id="p1"):
    return product(id, extra="".join(tag("Картинка", f"import_files/{name}") for name in names))


def pictures(**contents):
    return {f"import_files/{name}.jpg": content for name, content in contents.items()}


def on_disk(shop):
    return {path.read_bytes() for _, path in files.files_under(shop.home.path / "pictures")}


@pytest.mark.parametrize("name", ["x.", "con.jpg", "what?.jpg", "a /b.jpg"])
def test_a_picture_with_a_name_that_windows_forbids_is_stored_with_a_remark(local_shop, name):
    archive = {"import.xml": catalog_file([showing(name)]), f"import_files/{name}": b"picture"}
    export = local_shop.apply({"a.zip": zipped(archive | {"notes?.txt": b""})})
    assert [code for *_, code in local_shop.remarks(export)] == ["odd_picture_name"]
    assert local_shop.shown("p1") == [b"picture"]


def test_names_that_clash_on_some_disks_are_different_pictures(local_shop):
    names = ["a.jpg", "A.jpg", "a.jpg/b.jpg", "ж" * 200 + ".jpg"]
    archive = {f"import_files/{name}": name.encode() for name in names}
    local_shop.apply({"a.zip": zipped(archive)}, catalog=catalog_file([showing(*names)]))
    assert local_shop.shown("p1") == [name.encode() for name in names]
    kept = [name.lower() for name, _ in files.files_under(local_shop.home.path / "exports")]
    assert len(set(kept)) == len(kept)


def test_files_that_were_kept_under_their_own_names_are_still_found(local_shop):
    folder = local_shop.write({"import_files/old.jpg": b"old"})
    kept = NamedFiles(folder)
    kept.place("import_files/new.jpg").write_bytes(b"new")
    kept.save_names()
    found = {name: path.read_bytes() for name, path in NamedFiles(folder).paths.items()}
    assert found == pictures(old=b"old", new=b"new")


def test_replaced_pictures_are_purged_after_the_retention_unless_still_in_use(shop):
    first = pictures(a=b"a", b=b"b", c=b"shared", d=b"shared", e=b"e", logo=b"logo")
    goods = [showing("a.jpg", "b.jpg", "c.jpg", "e.jpg"), showing("d.jpg", "e.jpg", id="p2")]
    shop.apply(first, catalog=catalog_file(goods))
    shop.write({"own.jpg": b"own"}, shop.home.path / "pictures")
    shop.apply(pictures(a=b"new a"), catalog=catalog_file([showing("a.jpg")], hour=11))
    shop.clock.advance(29 * DAY)
    shop.processor.tend_storefront()
    assert on_disk(shop) >= {b"a", b"b"}
    shop.clock.advance(2 * DAY)
    shop.processor.tend_storefront()
    assert on_disk(shop) == {b"new a", b"shared", b"e", b"logo", b"own"}
    assert (shop.shown("p1"), shop.shown("p2")) == ([b"new a"], [b"shared", b"e"])
