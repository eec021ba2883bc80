"""The product's command line with, if asked, a planted bug."""

import os

from tests.faults.process import BUG_VARIABLE


def whole_objects_win():
    """As if envelopes had no versions for their fields."""
    from operator_app.exchange.merge.rules import Merge

    Merge._takes = lambda merge, name, ours, theirs: True


def lines_replaced_whole():
    from operator_app.exchange.merge import lines

    lines.match_rows = lambda stored, given, key: [None] * len(given)
    lines.merge_rows = lambda stored, given, places: [
        dict.fromkeys(stored[0]) | row for row in given
    ]


def conflicts_hidden():
    from operator_app.store.conflicts import Conflicts

    Conflicts.add = lambda *arguments: None


def no_replies():
    from operator_app.exchange.merge.state import ObjectState

    ObjectState._is_news = lambda *arguments: False


BUGS = {
    bug.__name__.replace("_", "-"): bug
    for bug in (whole_objects_win, lines_replaced_whole, conflicts_hidden, no_replies)
}

if __name__ == "__main__":
    if bug := os.environ.get(BUG_VARIABLE):
        BUGS[bug]()
    from operator_app.cli import main

    main()
