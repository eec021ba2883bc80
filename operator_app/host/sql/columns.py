"""What each kind of column can hold.

Databases round numbers and drop time zones without a word, so values are judged here first.
"""

import base64
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

from operator_app.core import codec
from operator_app.core.references import is_uuid

NOT_FINITE = ("NaN", "Infinity", "-Infinity")  # JSON has no such numbers, so they travel as text

# A value that plain JSON would turn into another travels as {tag: value}: JSON's null in a column
# that can also be NULL, and in SQLite a value of another kind than its column declares.
JSON, TEXT, BLOB, REAL, INTEGER = TAGS = "$json", "$text", "$blob", "$real", "$integer"


class Spoiled(ValueError):
    """The column would take the value, but not all of it."""


@dataclass(kw_only=True)
class Column:
    """A column whose values the database judges by itself."""

    name: str
    declared: str  # its type, as the database spells it
    base: str = ""  # the same without a length, for casts that must not cut
    read_as: str = "{}"  # the expression that selects it
    sent_as: str = ""  # the type in which the database is given a value, if not the declared one
    default: str = ""  # the expression that gives a new row its value
    has_default: bool = False  # one that `default` does not spell out
    computed: bool = False
    updatable: bool = True
    nullable: bool = True
    indexed: bool = True  # an index begins with it

    takes_empty_text: bool = False  # otherwise "" means no value

    def store(self, value: Any) -> Any:
        """What the database is given for a JSON value other than null. Raises ValueError."""
        return value

    def store_tagged(self, tag: str, value: Any) -> Any:
        """The same for a tagged value. Only a column that needs the tag heeds it."""
        if value is None or (value == "" and not self.takes_empty_text):
            return None
        return self.store(value)

    def load(self, value: Any) -> Any:
        """The JSON value for what the database gave, other than NULL."""
        return value

    def loads_unchanged(self, values: list[Any]) -> bool:
        """Whether `load` would only hand back each of these, if that is quick to tell."""
        return False

    def unchecked(self) -> frozenset[type]:
        """The types of the values that `store` would only hand back."""
        return frozenset()

    def holds_id(self, id: str) -> bool:
        """Whether the column would give this id back letter for letter."""
        try:
            return str(self.store(id)) == id
        except ValueError:
            return False


@dataclass(kw_only=True)
class Text(Column):
    """Text, which numbers and booleans become too."""

    length: int | None = None

    takes_empty_text: bool = True

    def store(self, value: Any) -> Any:
        if isinstance(value, str):
            text = value
        elif isinstance(value, dict | list):
            raise ValueError
        else:
            text = codec.encode_text(value)
        if "\0" in text:
            raise ValueError
        if self.length is not None and len(text) > self.length:
            raise Spoiled
        return text


class Uuid(Column):
    def store(self, value: Any) -> Any:
        if not (isinstance(value, str) and is_uuid(value)):
            raise ValueError
        return value.lower()

    def holds_id(self, id: str) -> bool:
        return is_uuid(id) and id == id.lower()


class Boolean(Column):
    def store(self, value: Any) -> Any:
        if value in (True, "true"):
            return True
        if value in (False, "false"):
            return False
        raise ValueError


@dataclass(kw_only=True)
class Integer(Column):
    bits: int = 64

    def store(self, value: Any) -> Any:
        number = value if isinstance(value, int) else as_decimal(value)
        if not -(1 << self.bits - 1) <= number < 1 << self.bits - 1:
            raise ValueError
        whole = int(number)
        if whole != number or (isinstance(value, str) and str(whole) != value):  # a code, "007"
            raise Spoiled
        return whole


@dataclass(kw_only=True)
class Binary(Column):
    """Bytes, which travel as Base64."""

    takes_empty_text: bool = True

    def store(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise ValueError
        return base64.b64decode("".join(value.split()), validate=True)


@dataclass(kw_only=True)
class Json(Column):
    """Takes any value as it is, references too. The database is given its text."""

    takes_empty_text: bool = True

    def store(self, value: Any) -> Any:
        return codec.encode_text(value)

    def store_tagged(self, tag: str, value: Any) -> Any:
        return self.store(value)

    def load(self, value: Any) -> Any:
        value = codec.decode(value)
        return {JSON: value} if value is None or tag_of(value) else value


def tag_of(value: Any) -> str | None:
    if isinstance(value, dict) and len(value) == 1 and (name := next(iter(value))) in TAGS:
        return str(name)
    return None


def as_decimal(value: Any) -> Decimal:
    try:
        number = value if isinstance(value, Decimal) else Decimal(str(value))
    except InvalidOperation:
        raise ValueError from None
    if not number.is_finite():
        raise ValueError
    return number
