"""The one JSON codec. Numbers keep every digit."""

from decimal import Decimal
from hashlib import blake2b
from typing import Any

import msgspec

decode: Any = msgspec.json.Decoder(float_hook=Decimal).decode
encode = msgspec.json.Encoder(decimal_format="number").encode


def encode_text(value: object) -> str:
    return encode(value).decode()


def digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()
