from operator_app.core.settings.base import Section


class UpkeepSettings(Section, frozen=True, kw_only=True):
    pass
