"""Stepping the chores, and doing to a home what years and accidents do."""

import shutil
from contextlib import closing

import apsw
import pytest

from operator_app.core.problems import Trouble

DAY = 86400


def run_chore(cycle):
    """Steps until its work is done."""
    cycle.step()
    while not cycle.settled:
        cycle.step()


UNREADABLE = ("*.sock", "*-shm", "*.lock")  # Windows lets no one read a locked byte


def refusal(action, *arguments):
    with pytest.raises(Trouble) as caught:
        action(*arguments)
    return caught.value.problem


def copy_home(source, target):
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(*UNREADABLE))
    return target


def tear(database, table=None):
    """Overwrites a table's first page, or the file's header. No one may have it open."""
    page = 1
    if table:
        with closing(apsw.Connection(str(database))) as connection:
            query = "SELECT rootpage FROM sqlite_schema WHERE name = ?"
            page = connection.execute(query, (table,)).get
    with database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"torn" * 1024)
