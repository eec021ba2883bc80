from operator_app.core.settings.base import Section


class ExportSettings(Section, frozen=True, kw_only=True):
    pass


class StorefrontSettings(Section, frozen=True, kw_only=True):
    pass
