"""Creates an object once, even if 1C's reply is lost."""

from collections.abc import Mapping
from typing import Any

from operator_app.core.causes import http
from operator_app.core.causes.onec import ONEC_IN_DOUBT
from operator_app.core.problems import Trouble
from operator_app.core.references import is_uuid
from operator_app.core.settings.types import TypeSettings
from operator_app.store.notes import Notes
from operator_app.systems.onec import errors
from operator_app.systems.onec.draft import Draft
from operator_app.systems.onec.lookup import Lookup
from operator_app.systems.onec.service import Service
from operator_app.systems.onec.shapes import Values
from operator_app.systems.onec.unsettled import Attempt, Unsettled

# Whether a base gives a new object the GUID that is asked for is learnt from its replies.
_KEEPS_KEYS = "1c keeps keys"
_NEVER_SENT = frozenset(
    cause.code
    for cause in (
        *(http.NO_CONNECTION, http.UNKNOWN_HOST, http.NO_TLS, http.UNTRUSTED_CERTIFICATE),
        *(http.PLAIN_HTTP, http.TOO_MANY_REQUESTS, http.NOT_FOUND, http.FORBIDDEN),
        http.SERVER_REFUSED,
    )
)


class Creator:
    def __init__(
        self,
        service: Service,
        lookup: Lookup,
        unsettled: Unsettled,
        types: Mapping[str, TypeSettings],
        notes: Notes,
    ) -> None:
        self._service = service
        self._lookup = lookup
        self._unsettled = unsettled
        self._types = types
        self._notes = notes

    def create(self, draft: Draft, attempt: Attempt, repeated: bool) -> Values | str:
        """The new object, or the id of the one that an earlier try made."""
        if attempt.created:
            return attempt.created
        if (repeated or attempt.maybe_created) and self._lookup.existing([attempt.ref]):
            return self._found(attempt, attempt.id)
        if attempt.maybe_created and (id := self._search(draft, attempt)):
            return self._found(attempt, id)
        return self._post(draft, attempt)

    def _search(self, draft: Draft, attempt: Attempt) -> str | None:
        """None only where it is certain that the earlier try made nothing."""
        if self._keeps_keys() == "yes":
            return None
        fields = self._identity(draft)
        matches = self._lookup.find(draft.entity, fields)
        if not fields or len(matches) > 1:
            raise ONEC_IN_DOUBT(type=attempt.type, id=attempt.id)
        return matches[0] if matches else None

    def _post(self, draft: Draft, attempt: Attempt) -> Values | str:
        entity = draft.entity
        if self._keeps_keys() != "yes":
            fields = self._identity(draft)
            attempt.marks = {name: it for name, it in fields.items() if isinstance(it, str)}
            attempt.maybe_created = True
            self._unsettled.note(attempt)
        key = {"Ref_Key": attempt.id} if is_uuid(attempt.id) else {}
        try:
            values = self._service.save("POST", entity.set, draft.values | key)
        except Trouble as trouble:
            if isinstance(trouble, errors.Refused) or trouble.problem.code in _NEVER_SENT:
                self._found(attempt, attempt.id)
            if isinstance(trouble, errors.Refused) and trouble.code == errors.KEY_EXISTS:
                return attempt.id
            raise
        id = self._found(attempt, entity.id_of(values))
        habit = "yes" if id == attempt.id.lower() else "no"
        if key and self._keeps_keys() not in (habit, "no"):
            self._notes.put(_KEEPS_KEYS, {self._service.settings.root: habit})
        return values

    def _found(self, attempt: Attempt, id: str) -> str:
        """Ends the doubt: if the object is anywhere, it is under this id."""
        if attempt.maybe_created or id != attempt.id:
            attempt.maybe_created = id != attempt.id
            attempt.created = id if attempt.maybe_created else ""
            self._unsettled.note(attempt)
        return id

    def _keeps_keys(self) -> str | None:
        return self._notes.get(_KEEPS_KEYS, self._service.settings.root)

    def _identity(self, draft: Draft) -> dict[str, Any]:
        """Fields, all filled, by which this object can be told from others; or none."""
        type = draft.entity.type
        attribute = self._service.settings.external_ids.get(type)
        natural = self._types[type].natural_keys if type in self._types else []
        for names in [(attribute,), *natural] if attribute else natural:
            fields = {name: draft.content.get(name) for name in names}
            if all(value not in (None, "") for value in fields.values()):
                return fields
        return {}
