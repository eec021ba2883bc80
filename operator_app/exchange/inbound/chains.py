"""Orders a group so that a new object comes before the messages that refer to it."""

from operator_app.core.envelope import Alias
from operator_app.exchange.inbound.decode import DecodedMessage
from operator_app.exchange.inbound.id_map import IdMapCache
from operator_app.store.messages import Message


def referred_first(
    messages: list[Message], decoded: dict[int, DecodedMessage], id_map: IdMapCache
) -> list[Message]:
    """Spares them a wait. Only the first message of an order key moves, and only forward."""
    if not any(each.references for each in decoded.values()):
        return messages
    bringers: dict[Alias, Message] = {}
    for message in {each.order_key: each for each in reversed(messages)}.values():
        each = decoded.get(message.id)
        if each and not (message.deleted or id_map.is_linked(each.remote.aliases[0])):
            bringers[each.remote.aliases[0]] = message
    ordered: dict[int, Message] = {}
    opened = set()
    stack = messages[::-1]
    while stack:
        message = stack[-1]
        if message.id in opened or message.id not in decoded:
            ordered.setdefault(message.id, stack.pop())
            continue
        opened.add(message.id)
        for _, remote in decoded[message.id].references:
            if (bringer := bringers.get(remote.aliases[0])) and bringer.id not in opened:
                stack.append(bringer)
    return list(ordered.values())
