from operator_app.ui.page import Page


class SettingsPage(Page):
    pass
