"""Prepares a SQL database to be a node's system."""

from contextlib import closing
from typing import TYPE_CHECKING

from operator_app.connectors.sql.causes import NOT_A_SQL_SYSTEM
from operator_app.connectors.sql.settings import SqlSettings
from operator_app.host.control import Order
from operator_app.operations.node import Node
from operator_app.store.notes import SYSTEM

if TYPE_CHECKING:
    from operator_app.connectors.sql.system import SqlSystem


def setup_script(node: Node) -> str:
    """All the SQL that the database needs: the exchange's own tables, and the triggers."""
    with closing(_open(node)) as system:
        return system.setup_script()


def install(node: Node) -> None:
    """Runs that SQL as the node's own database user."""
    with closing(_open(node)) as system:
        system.install()
    node.engine.order(Order("run_now", SYSTEM, node.store.local_node))  # ends the alert at once


def _open(node: Node) -> "SqlSystem":
    from operator_app.connectors.sql.system import open_system  # loads the drivers

    if not isinstance(node.settings.system, SqlSettings):
        raise NOT_A_SQL_SYSTEM()
    return open_system(node.settings, node.store, node.secrets)
