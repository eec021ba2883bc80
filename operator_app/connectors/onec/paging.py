"""Reads all objects of a type, page by page, while people go on working in 1C.

1C pages only by offset. When earlier objects are deleted, later ones slide back past the offset
unseen. So each page begins inside the last one, and counts only if it shows that overlap.
"""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from operator_app.connectors.onec.entity import Entity
from operator_app.connectors.onec.errors import may_be_overload
from operator_app.connectors.onec.service import Service
from operator_app.connectors.onec.shapes import Values
from operator_app.core.problems import Trouble

OVERLAP = 5
SMALLEST_PAGE = 2
SMALL_ROWS = 25  # times as many fit into a page, if each has only a few fields
PAGES_BEFORE_GROWING = 20


class Cursor(Struct, frozen=True):
    offset: int = 0  # just behind the last object read
    last_ids: tuple[str, ...] = ()
    finished: bool = False


class Pager:
    def __init__(
        self, service: Service, entity: Entity, params: Mapping[str, str] = {}, scale: int = 1
    ) -> None:
        self._service = service
        self._entity = entity
        self._params = {**params, "$orderby": ",".join(entity.key)}
        self._size = self._largest = scale * service.settings.page_size
        self._good_pages = 0

    def __iter__(self) -> Iterator[list[Values]]:
        cursor = Cursor()
        while not cursor.finished:
            rows, cursor = self.after(cursor)
            yield rows

    def after(self, cursor: Cursor) -> tuple[list[Values], Cursor]:
        start = max(0, cursor.offset - min(len(cursor.last_ids), self._size // 2))
        step = self._size
        while True:
            rows = self._page(start)
            ids = [self._entity.id_of(row) for row in rows]
            if start == 0 or not set(ids).isdisjoint(cursor.last_ids):
                break
            start, step = max(0, start - step), step * 2
        fresh = [row for id, row in zip(ids, rows, strict=True) if id not in cursor.last_ids]
        return fresh, Cursor(start + len(rows), tuple(ids[-OVERLAP:]), len(rows) < self._size)

    def _page(self, start: int) -> list[Values]:
        """Shrinks a page that is too heavy, and lets it grow again behind the heavy objects."""
        if self._good_pages >= PAGES_BEFORE_GROWING:
            self._size, self._good_pages = min(2 * self._size, self._largest), 0
        before = self._size
        while True:
            try:
                params = {**self._params, "$top": str(self._size), "$skip": str(start)}
                rows = self._service.select(self._entity.set, params)
            except Trouble as trouble:
                if not may_be_overload(trouble.problem) or self._size <= SMALLEST_PAGE:
                    self._size = before  # the size was not at fault
                    raise
                self._size, self._good_pages = max(SMALLEST_PAGE, self._size // 4), 0
            else:
                self._good_pages += 1
                return rows
