import json

import pytest

from tests.support.stepped import SteppedNode
from tests.support.wire import Answer, WireServer


class Webhook(WireServer):
    """Keeps the notices that it takes, as (path, title, text)."""

    def __init__(self):
        super().__init__(self._take)
        self.notices = []
        self.refusing = set()

    def address(self, path="/hook"):
        return self.url.replace("http://", "json://") + path

    def _take(self, request):
        if request.path in self.refusing:
            return Answer(500)
        notice = json.loads(request.body)
        self.notices.append((request.path, notice["title"], notice["message"]))
        return Answer(200)


@pytest.fixture
def webhook():
    with Webhook() as server:
        yield server


@pytest.fixture
def shop(tmp_path):
    with SteppedNode(tmp_path / "shop") as node:
        yield node
