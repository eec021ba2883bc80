"""The product's command line with, if asked, a planted bug."""

import os
import sys

from tests.faults.process import BUG_VARIABLE


def whole_objects_win():
    """A message overwrites all fields, whatever their versions."""
    from operator_app.exchange.merge.rules import Merge

    def takes(merge, name, ours, theirs):
        merge._state.versions[name] = merge._version_of(name)
        return True

    Merge._takes = takes


def lines_replaced_whole():
    """The columns that the sender does not hold are cleared."""
    from operator_app.exchange.merge import lines

    lines.merge_rows = lambda stored, given, places: [
        dict.fromkeys(name for old in stored for name in old if name != "LineNumber") | row
        for row in given
    ]


def conflicts_hidden():
    from operator_app.store.conflicts import Conflicts

    Conflicts.add = lambda *arguments: None


def no_replies():
    """What a system makes of a write does not go back."""
    from operator_app.exchange.merge.state import ObjectState

    ObjectState._is_news = lambda *arguments: False


def aliases_ignored():
    """The depot knows an object only by its sender's id."""
    from operator_app.core.envelope import Envelope

    if any(argument.endswith("branch") for argument in sys.argv):
        Envelope.known_ids = lambda envelope: ()


def always_writes():
    def write_the_tag(merge, state):
        if state.exists and "Метка" in state.values:
            merge.changes.setdefault("Метка", state.values["Метка"])

    _after_each_merge(write_the_tag)


def echoes():
    _after_each_merge(lambda merge, state: setattr(state, "unsent", state.is_sent))


def _after_each_merge(action):
    from operator_app.exchange.merge.rules import Merge

    run = Merge.run
    Merge.run = lambda merge: (run(merge), action(merge, merge._state))


BUGS = {
    bug.__name__.replace("_", "-"): bug
    for bug in (
        *(whole_objects_win, lines_replaced_whole, conflicts_hidden, no_replies),
        *(aliases_ignored, always_writes, echoes),
    )
}

if __name__ == "__main__":
    if bug := os.environ.get(BUG_VARIABLE):
        BUGS[bug]()
    from operator_app.cli import main

    main()
