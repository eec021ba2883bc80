"""Types and fields under the names that the operator sees in 1C."""

from PySide6.QtCore import QLocale

from operator_app.core.words import russian_field, russian_type


def type_title(name: str) -> str:
    return russian_type(name) if _speaks_russian() else name


def field_title(path: str) -> str:
    return russian_field(path) if _speaks_russian() else path


def _speaks_russian() -> bool:
    return QLocale().language() == QLocale.Language.Russian
