"""Small facts by topic and name: the settings, positions, pauses, the health of each part."""

from collections.abc import Mapping

import msgspec

from operator_app.core import codec
from operator_app.core.settings.base import TOP
from operator_app.core.settings.root import Settings, from_tables, to_tables
from operator_app.store.database import Database

PAUSED_TYPES = "paused types"
PAUSED_CHANNELS = "paused channels"
ERROR_NOTES = "error notes"  # the operator's, each named by its cause's signature
SYSTEM = "system"  # the owner of the local system's positions; no channel can have this name
_SETTINGS = ("node", "settings")


def positions_of(owner: str) -> str:
    """The topic under which a channel, or SYSTEM, keeps how far it has read."""
    return f"positions/{owner}"


class Notes:
    """One node's notes. Those about the whole home are the top-level node's."""

    def __init__(self, database: Database, local_node: str = TOP) -> None:
        self._database = database
        self._local_node = local_node
        self._prefix = local_node and f"{local_node}:"
        self._settings: tuple[str | None, Settings] = (None, Settings())

    def topic(self, topic: str) -> dict[str, str]:
        query = "SELECT name, value FROM note WHERE topic = ?"
        return dict(self._database.rows(query, (self._prefix + topic,)))

    def get(self, topic: str, name: str) -> str | None:
        value: str | None = self._database.value(
            "SELECT value FROM note WHERE topic = ? AND name = ?", (self._prefix + topic, name)
        )
        return value

    def put(self, topic: str, values: Mapping[str, str | None]) -> None:
        """None removes a name."""
        topic = self._prefix + topic
        with self._database.write():
            for name, value in values.items():
                if value is None:
                    self._database.run(
                        "DELETE FROM note WHERE (topic, name) = (?, ?)", (topic, name)
                    )
                else:
                    self._database.run("REPLACE INTO note VALUES (?, ?, ?)", (topic, name, value))

    def paused_types(self) -> set[str]:
        return set(self.topic(PAUSED_TYPES))

    def paused_channels(self) -> set[str]:
        return set(self.topic(PAUSED_CHANNELS))

    def settings(self) -> Settings:
        """This node's settings: the same object for as long as they stay the same."""
        text = self._database.value(
            "SELECT value FROM note WHERE (topic, name) = (?, ?)", _SETTINGS
        )
        if text != (known := self._settings)[0]:
            home = from_tables(msgspec.json.decode(text or "{}"))
            known = self._settings = (text, home.of_node(self._local_node))
        return known[1]

    def save_settings(self, settings: Settings) -> None:
        """Saves the whole home's settings."""
        text = codec.encode_text(to_tables(settings.home))
        self._database.run("REPLACE INTO note VALUES (?, ?, ?)", (*_SETTINGS, text))
