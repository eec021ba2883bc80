"""Keeps the nodes of other homes that a node has heard from, and their last summaries."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from operator_app.core import codec
from operator_app.core.receipts import Summary
from operator_app.store.database import Database

MOST_LISTED = 100  # other programs may bring any number of names
# Topics of notes, by channel.
SERVICE_POSITIONS = "service positions"
NO_SERVICE_BECAUSE = "no service because"

_decode_summary = msgspec.json.Decoder(Summary).decode


class Peer(Struct):
    name: str
    channel: str
    last_contact: float
    answers: bool  # False for an older version or another program, which only send data
    summary: Summary | None  # of this node's messages there
    reported: float | None  # when that was


class Peers:
    def __init__(self, database: Database, local_node: str) -> None:
        self._database = database
        self._local_node = local_node

    def all(self) -> list[Peer]:
        """By name. If there are too many, those that answer and those heard from last."""
        peers = self._select(f"ORDER BY answers DESC, last_contact DESC LIMIT {MOST_LISTED}")
        return sorted(peers, key=lambda peer: peer.name)

    def get(self, name: str) -> Peer | None:
        return next(iter(self._select("AND name = ?", name)), None)

    def note_contact(self, channel: str, answers: Mapping[str, bool], at: float) -> None:
        """Takes the names heard, each with whether it has shown that it answers."""
        self._database.run_values(
            """INSERT INTO peer (local_node, name, channel, last_contact, answers) {values}
            ON CONFLICT DO UPDATE SET last_contact = max(last_contact, excluded.last_contact),
                channel = iif(excluded.answers >= answers, excluded.channel, channel),
                answers = max(answers, excluded.answers)""",
            [(self._local_node, name, channel, at, does) for name, does in answers.items()],
        )

    def note_summary(self, name: str, summary: Summary, at: float) -> None:
        self._database.run(
            "UPDATE peer SET summary = ?, reported = ? WHERE (local_node, name) = (?, ?)",
            (codec.encode_text(summary), at, self._local_node, name),
        )

    def forget(self, name: str) -> bool:
        """The node is listed again when it is next heard from."""
        delete = "DELETE FROM peer WHERE (local_node, name) = (?, ?)"
        return bool(self._database.run(delete, (self._local_node, name)))

    def _select(self, rest: str, *parameters: str) -> list[Peer]:
        rows = self._database.rows(
            f"""SELECT name, channel, last_contact, answers, summary, reported FROM peer
            WHERE local_node = ? {rest}""",
            (self._local_node, *parameters),
        )
        return [
            Peer(name, channel, at, bool(answers), summary and _decode_summary(summary), reported)
            for name, channel, at, answers, summary, reported in rows
        ]
