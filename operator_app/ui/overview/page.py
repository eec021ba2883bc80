from operator_app.ui.page import Page


class OverviewPage(Page):
    pass
