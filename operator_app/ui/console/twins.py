"""Offers the two answers for a sender's objects that have one natural key."""

from operator_app.core.filters import Filter
from operator_app.operations import twins
from operator_app.operations.bulk import Changed
from operator_app.ui.console import actions
from operator_app.ui.page import Page
from operator_app.ui.text import later, plural, tr

# whether they are kept apart: an icon and a caption
ANSWERS = {
    True: ("call-split", later("Keep them apart")),
    False: ("call-merge", later("Link both to one object")),
}


def answer(page: Page, filter: Filter, apart: bool) -> None:
    def done(changed: Changed) -> None:
        if apart:
            said = plural("{n} object kept apart", "{n} objects kept apart", changed.count)
        else:
            said = plural("{n} object linked", "{n} objects linked", changed.count)
        actions.report(page, changed, said)

    page.act_long(
        tr("Linking"), lambda progress: twins.answer(page.node, filter, apart, progress), done
    )
