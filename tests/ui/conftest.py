import os

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtGui import QFont

from operator_app.ui import theme
from operator_app.ui.text import set_language
from tests.support.stepped import SteppedNode
from tests.support.windows import User


@pytest.fixture(scope="session")
def _one_font(qapp):
    qapp.setFont(QFont("Noto Sans", 10))


@pytest.fixture
def window(_one_font, qtbot, tmp_path):
    """`user = window(node)` opens the real window on a Node, in English and light by default."""
    scope = QSettings.Scope.UserScope
    QSettings.setPath(QSettings.Format.IniFormat, scope, str(tmp_path / "preferences"))
    users = []

    def open_on(node, language="en", look="light"):
        set_language(language)
        theme.apply(os.environ.get("EXCHANGE_OPERATOR_SCREENSHOT_THEME", look))
        users.append(User(qtbot, node))
        return users[-1]

    yield open_on
    for user in users:
        user.leave()


@pytest.fixture
def stepped(tmp_path):
    with SteppedNode(tmp_path / "shop") as node:
        yield node


@pytest.fixture
def user(stepped, window):
    """The window on the `stepped` node."""
    return window(stepped.node)
