"""The record store's settings: there is nothing to set."""

from operator_app.core.settings.base import SystemSettings


class RecordsSettings(SystemSettings, frozen=True, tag="records"):
    in_home = True
