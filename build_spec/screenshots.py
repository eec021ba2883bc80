"""Takes screenshots of the window on the demo's data. It needs no display."""

import os
import tempfile
import time
from itertools import product
from pathlib import Path

import click
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QTableView

from operator_app.core.filters import ObjectName
from operator_app.core.languages import LANGUAGES
from operator_app.operations import demo, desktop, objects
from operator_app.operations.engine import EngineKeeper
from operator_app.ui import theme
from operator_app.ui.pages import PLACES
from operator_app.ui.settings.sections import SECTIONS
from operator_app.ui.text import set_language
from operator_app.ui.window import MainWindow

README_PICTURE = Path(__file__).parent.parent / "docs" / "window.png"


def scenes(node):
    for place in PLACES:
        if place.key != "mapping":  # it needs a type
            yield place.key, place.key, None
    yield "errors-conflicts", "errors", "conflicts"
    disputed = objects.listing(node, 1000, words="Самовывоз")[-1]
    yield (
        "objects-conflict",
        "objects",
        ObjectName(disputed.type, disputed.id, local_node=disputed.local_node),
    )
    for section in filter(None, SECTIONS):
        yield f"settings-{section}", "settings", (section,)
    yield "settings-channel", "settings", ("channels", next(iter(node.settings.channels)))
    yield "settings-new-system", "settings", ("nodes", "")
    yield "settings-named-system", "settings", ("nodes", "office", "system")
    yield "settings-new-type", "settings", ("types", "")


def settle(shell):
    quiet_rounds = 0
    while quiet_rounds < 10:
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.005)
        quiet_rounds = quiet_rounds + 1 if shell.tasks.idle else 0


def shoot(node, folder, suffix, wanted):
    shell = MainWindow(node, EngineKeeper(node))
    shell.resize(1366, 700)
    shell.show()
    for name, page, argument in scenes(node):
        if wanted and not {name, page} & wanted:
            continue
        shell.go(page, argument)
        settle(shell)
        tables = [table for table in shell.page.findChildren(QTableView) if table.isVisible()]
        if tables and page != "settings" and argument is None:
            tables[0].selectRow(0)
            settle(shell)
        shell.grab().save(str(folder / f"{name}-{suffix}.png"))
    shell.release()
    shell.deleteLater()
    settle(shell)


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("pages", nargs=-1)
@click.option("--readme", is_flag=True, help="Also make the Overview docs/window.png.")
@click.option("--minutes", default=0.0, help="Let the demo trade first, to fill the charts.")
def main(folder, pages, readme, minutes):
    """Saves every page, or the PAGES named, in each language and theme, into FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    if not desktop.has_display():
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setFont(QFont("Noto Sans", 10))
    with tempfile.TemporaryDirectory() as preferences, demo.opened() as running:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        with running.trading():
            time.sleep(minutes * 60)
            for language, look in product(LANGUAGES, ("light", "dark")):
                set_language(language)
                theme.apply(look)
                shoot(running.shop, folder, f"{language}-{look}", set(pages))
    if readme:
        README_PICTURE.write_bytes((folder / "overview-en-light.png").read_bytes())


if __name__ == "__main__":
    main()
