"""Finds the inbox messages that a node passed over, because it does not take their type."""

from typing import NamedTuple

from operator_app.store import Store, ordering

# The condition of the index `message_passed_over`, to the letter.
_PASSED_OVER = """state = 'discarded' AND cause GLOB '??type_not_taken"*'"""
_OF_NODE = f"FROM message INDEXED BY message_passed_over WHERE local_node = ? AND {_PASSED_OVER}"


class PassedOver(NamedTuple):
    type: str
    messages: int
    cause: str  # their signature, for a filter


def by_type(store: Store) -> list[PassedOver]:
    query = f"SELECT type, count(*), cause {_OF_NODE} GROUP BY type, cause"
    return [PassedOver(*row) for row in store.database.rows(query, (store.local_node,))]


def drop_overtaken(store: Store, type: str) -> None:
    """Supersedes those whose object has come again since, and been taken.

    Without a version, such a message would put the older state back.
    """
    with store.write():
        overtaken = store.database.rows(
            f"""SELECT id {_OF_NODE} AND type = ? AND whole AND version IS NULL AND EXISTS (
                SELECT 1 FROM message AS later INDEXED BY message_subject
                WHERE later.subject = message.subject AND later.id > message.id AND later.whole
                    AND later.order_key = message.order_key AND later.type = message.type
                    AND later.state = 'done')""",
            (store.local_node, type),
        )
        ordering.supersede(store.database, [id for (id,) in overtaken], store.clock.now())
