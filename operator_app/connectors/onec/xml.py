"""Parses a long XML reply piece by piece."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lxml import etree

from operator_app.connectors.onec.causes import ONEC_UNREADABLE

STEP_BYTES = 2**15  # so that the tree is still in the processor's cache when it is read

Element = Any  # lxml's stubs know neither slices of elements nor the pull parser's events


def parse_in_steps(
    chunks: Iterable[bytes], root: str, tags: Sequence[str]
) -> Iterator[tuple[Element, list[Element], int]]:
    """After each chunk: the root, the elements with these tags that ended, and the chunk's size.

    Those elements are freed when the next step is asked for. A reply that is cut short, or is
    another kind of document, raises Trouble.
    """
    parser: Any = etree.XMLPullParser(
        ("start", "end"),
        tag=[root, *tags],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # an attached file is one long text
    )
    top = None
    try:
        for chunk in _small(chunks):
            parser.feed(chunk)
            events = list(parser.read_events())
            if top is None and events:
                top = events[0][1]
                _check_root(top, root)
            ended = [element for event, element in events if event == "end" and element is not top]
            del events
            if top is not None:
                yield top, ended, len(chunk)
            for element in ended:
                element.clear()
                if element.getnext() is not None:  # the parser still writes behind the last one
                    element.getparent().remove(element)
        _check_root(parser.close(), root)
    except etree.XMLSyntaxError as error:
        raise ONEC_UNREADABLE(reason=error.msg) from None


def _small(chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        for start in range(0, len(chunk), STEP_BYTES):
            yield chunk[start : start + STEP_BYTES]


def _check_root(element: Element, expected: str) -> None:
    tree = element.getroottree()
    if tree.docinfo.doctype:
        raise ONEC_UNREADABLE(reason=tree.docinfo.doctype)
    if tree.getroot().tag != expected:
        raise ONEC_UNREADABLE(reason=f"<{tree.getroot().tag}>")
