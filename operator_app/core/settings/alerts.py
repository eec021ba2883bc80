from operator_app.core.settings.base import Section


class AlertSettings(Section, frozen=True, kw_only=True):
    pass
