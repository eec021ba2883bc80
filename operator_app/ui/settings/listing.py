"""The list of channels, or of types."""

from collections.abc import Callable
from functools import partial
from typing import Any

from operator_app.operations.settings import Tables
from operator_app.ui.formats import NOTHING
from operator_app.ui.settings.sections import SECTIONS, Path
from operator_app.ui.settings.view import View
from operator_app.ui.settings.wording import choice_name
from operator_app.ui.tables import Column, Table
from operator_app.ui.text import tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import EmptyState, Label, button, column, row

Entry = tuple[str, dict[str, Any]]


class Listing(View):
    def __init__(self, section: str, go: Callable[[Path], object]) -> None:
        super().__init__()
        self.path = (section,)
        title, icon, about = SECTIONS[section]
        is_channels = section == "channels"
        add = tr("Add a channel") if is_channels else tr("Add a type")
        nothing = tr("No channels yet") if is_channels else tr("No type has rules of its own")
        columns = _channel_columns() if is_channels else _type_columns()
        self.table = Table(columns, lambda entry: entry[0], EmptyState(icon, nothing))
        self.table.opened.connect(lambda entry: go((section, entry[0])))
        self.table.clicked.connect(self.table.activated)
        words = column(
            Label(translate(title), "heading"),
            Label(translate(about), tone=Tone.MUTED, wrap=True),
            spacing=2,
        )
        head = row(words, button(add, partial(go, (section, "")), "plus", "primary"), spacing=16)
        head.setStretch(0, 1)
        self.setLayout(column(head, self.table, spacing=12))

    def follow(self, tables: Tables) -> None:
        self.table.put(sorted(tables[self.path[0]].items()))


def _channel_columns() -> list[Column[Entry]]:
    return [
        Column(tr("Channel"), lambda entry: entry[0], 18, tone=lambda _: Tone.ACCENT),
        Column(tr("Kind"), lambda entry: choice_name("kind", entry[1]["kind"]), 8),
        Column(tr("Address"), lambda entry: entry[1].get("url") or entry[1]["brokers"]),
        _direction(),
    ]


def _type_columns() -> list[Column[Entry]]:
    return [
        Column(tr("Type"), lambda entry: entry[0], tone=lambda _: Tone.ACCENT),
        Column(tr("Natural key"), lambda entry: ", ".join(entry[1]["natural_key"]) or NOTHING),
        _direction(),
    ]


def _direction() -> Column[Entry]:
    return Column(
        tr("Direction"), lambda entry: choice_name("direction", entry[1]["direction"]), 24
    )
