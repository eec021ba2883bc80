"""Trying out the notices."""

from operator_app.core.alerts import Notice
from operator_app.core.causes.alerts import TEST_NOTICE
from operator_app.core.settings.alerts import AlertSettings
from operator_app.engine.translating import translator
from operator_app.host import notices
from operator_app.operations.node import Node
from operator_app.operations.settings import with_secret


def send_test(node: Node, settings: AlertSettings, secret: str = "") -> int:
    """Counts the addresses. Neither the settings nor the secret need be saved yet."""
    translate = translator(settings.language)
    words = TEST_NOTICE.problem(node=node.settings.node or node.home.path.name)
    notice = Notice(words.title(translate), words.advice(translate), is_trouble=False)
    addresses = notices.addresses_in(with_secret(node, notices.SECRET, secret).get(notices.SECRET))
    for number, address in enumerate(addresses, 1):
        notices.send(notice, address, number)
    return len(addresses)
