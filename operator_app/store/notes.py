"""Small facts by topic and name: the settings, positions, pauses, the health of each part."""

from collections.abc import Mapping

import msgspec

from operator_app.core import codec
from operator_app.core.settings.root import Settings, from_tables, to_tables
from operator_app.store.database import Database

PAUSED_TYPES = "paused types"
PAUSED_CHANNELS = "paused channels"
SYSTEM = "system"  # the owner of the local system's positions; no channel can have this name


def positions_of(owner: str) -> str:
    """The topic under which a channel, or SYSTEM, keeps how far it has read."""
    return f"positions/{owner}"


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._settings: tuple[str | None, Settings] = (None, Settings())

    def topic(self, topic: str) -> dict[str, str]:
        return dict(self._database.rows("SELECT name, value FROM note WHERE topic = ?", (topic,)))

    def get(self, topic: str, name: str) -> str | None:
        value: str | None = self._database.value(
            "SELECT value FROM note WHERE topic = ? AND name = ?", (topic, name)
        )
        return value

    def put(self, topic: str, values: Mapping[str, str | None]) -> None:
        """None removes a name."""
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
        """The same object for as long as they stay the same."""
        text, known = self.get("node", "settings"), self._settings
        if text != known[0]:
            known = self._settings = (text, from_tables(msgspec.json.decode(text or "{}")))
        return known[1]

    def save_settings(self, settings: Settings) -> None:
        self.put("node", {"settings": codec.encode_text(to_tables(settings))})
