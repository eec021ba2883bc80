"""Sizes past which input is refused."""

MESSAGE_BYTES = 32 * 2**20
GROUP_BYTES = 4 * 2**20  # a batch takes no further message once it holds this much
NESTING = 100
VALUES = 2_000_000  # in one message; decoded, each takes about 100 bytes however short its text
NAME_LENGTH = 1024  # of a type, an id or a key
