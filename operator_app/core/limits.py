"""Sizes past which input is refused."""

MESSAGE_BYTES = 32 * 2**20
GROUP_BYTES = 4 * 2**20  # a batch takes no further message once it holds this much
NESTING = 100
NAME_LENGTH = 1024  # of a type, an id or a key
