"""The steps that lead to today's schema. A home's `user_version` counts the ones it has taken.

A released step never changes: add one.
"""

from operator_app.store.database import Migration
from operator_app.store.migrations import exchange, exports, nodes

MIGRATIONS: list[Migration] = [
    (*exchange.STATEMENTS, *exports.STATEMENTS),
    nodes.STATEMENTS,
]
