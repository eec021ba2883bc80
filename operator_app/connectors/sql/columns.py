"""What each kind of column can hold.

Databases round numbers and drop time zones without a word, so values are judged here first.
"""

import base64
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal, InvalidOperation
from typing import Any, ClassVar

from operator_app.core import codec
from operator_app.core.references import is_uuid


class Spoiled(ValueError):
    """The column would take the value, but not all of it."""


@dataclass(kw_only=True)
class Column:
    """A column whose values the database judges by itself."""

    name: str
    declared: str  # its type, as the database spells it
    base: str = ""  # the same without a length, for casts that must not cut
    read_as: str = "{}"  # the expression that selects it
    maker: str = ""  # the expression that gives a new row its value
    computed: bool = False
    indexed: bool = True  # an index begins with it

    takes_empty_text: ClassVar[bool] = False  # otherwise "" means no value

    def store(self, value: Any) -> Any:
        """What the database is given for a JSON value other than null. Raises ValueError."""
        return value

    def load(self, value: Any) -> Any:
        """The JSON value for what the database gave, other than NULL."""
        return value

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
    length: int | None = None

    takes_empty_text = True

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

    def load(self, value: Any) -> Any:
        return bool(value) if value in (0, 1) else value


@dataclass(kw_only=True)
class Whole(Column):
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
class Numeric(Column):
    precision: int | None = None
    scale: int = 0

    def store(self, value: Any) -> Any:
        number = as_decimal(value)
        if self.precision is not None and number:
            if number.adjusted() >= self.precision - self.scale:
                raise ValueError
            _, digits, exponent = number.as_tuple()
            surplus = -self.scale - int(exponent)
            if surplus > 0 and any(digits[-surplus:]):
                raise Spoiled
        return number

    def unchecked(self) -> frozenset[type]:
        return frozenset((int, Decimal) if self.precision is None else ())


@dataclass(kw_only=True)
class Floating(Column):
    single: bool = False

    def store(self, value: Any) -> Any:
        number = as_decimal(value)
        kept = f"{float(number):.6g}" if self.single else repr(float(number))
        if Decimal(kept) != number:
            raise Spoiled
        return number


@dataclass(kw_only=True)
class Moment(Column):
    has_time: bool = True
    has_zone: bool = False

    def store(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise ValueError
        moment = datetime.fromisoformat(value)  # the server would read 01.02.2026 as January
        if (moment.tzinfo and not self.has_zone) or (moment.time() != time() and not self.has_time):
            raise Spoiled
        return (moment if self.has_time else moment.date()).isoformat()


class Binary(Column):
    """Base64 in JSON."""

    def store(self, value: Any) -> Any:
        if not isinstance(value, str):
            raise ValueError
        return base64.b64decode("".join(value.split()), validate=True)


class Json(Column):
    """Takes any value as it is, references too."""

    takes_empty_text = True


def as_decimal(value: Any) -> Decimal:
    try:
        number = value if isinstance(value, Decimal) else Decimal(str(value))
    except InvalidOperation:
        raise ValueError from None
    if not number.is_finite():
        raise ValueError
    return number
