"""The window opens a home of the released format."""

import shutil
import threading

from PySide6.QtWidgets import QProgressBar

from operator_app.store import migration
from operator_app.ui.upkeep import upgrade
from tests.upkeep.fixture_home import FOLDER


def test_the_upgrade_shows_its_progress_and_then_goes_away(qtbot, tmp_path, monkeypatch):
    shutil.unpack_archive(FOLDER / "schema-1.zip", tmp_path)
    migrate, shown, dialogs = migration.migrate, threading.Event(), []

    def slowly(database, version, progress):
        progress(0.5)
        assert shown.wait(20)
        migrate(database, version, progress)

    class Watched(upgrade.UpgradeDialog):
        def tell(self, share):
            super().tell(share)
            if self.isVisible() and self.findChild(QProgressBar).value() == 50:
                dialogs.append(self)
                shown.set()

    monkeypatch.setattr(migration, "migrate", slowly)
    monkeypatch.setattr(upgrade, "UpgradeDialog", Watched)
    with upgrade.open_home(tmp_path) as node:
        assert node.settings.node == "shop"
    assert not dialogs[0].isVisible()
