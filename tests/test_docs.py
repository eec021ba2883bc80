import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from operator_app.core import codec
from operator_app.core.settings.root import from_tables
from tests.support.stepped import SteppedNode, envelope

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_named_tests_lead_somewhere(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    tests = "".join(path.read_text("utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    for name in re.findall(r"`(test_\w+)`", text):
        assert f"def {name}(" in tests


def test_the_first_settings_in_the_reference_are_valid():
    assert from_tables(tomllib.loads(blocks(ROOT / "docs/reference.md", "toml")[0])).sends


def test_the_examples_for_handlers_and_programs_do_what_they_say(tmp_path):
    handlers, program, _ = blocks(ROOT / "docs/handlers.md", "python")
    with SteppedNode(tmp_path / "default-home") as node:
        node.use_handlers(handlers)
        subprocess.run([sys.executable, "-c", program], check=True)
        node.save("Catalog.Tills", "secret", {"internal": True})
        sent = [codec.decode(body)["subject"] for body in node.take_outbox()]
        assert sent == [str(number) for number in range(1, 100)]

        receipt = {"till": "main", "total": 5}
        node.apply(*(envelope(id, receipt, type="Document.Receipt") for id in "xy"))
        node.apply(envelope("main", {}, type="Catalog.Tills"))
        assert node.records()["Takings", "main"] == {"sum": 10}
