"""One thread's writing end."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from confluent_kafka import KafkaError, KafkaException, Message, Producer

from operator_app.channels.kafka.access import GLANCE, Access, Stopped
from operator_app.channels.kafka.routing import Parcel, pack
from operator_app.core import limits
from operator_app.core.causes.kafka import RECORD_REFUSED, UNREACHABLE
from operator_app.core.channel import UNTRIED, Outcome, Outgoing
from operator_app.core.problems import Kind, Problem, Trouble

_PRODUCER = {
    "enable.idempotence": True,
    "acks": "all",
    "partitioner": "murmur2_random",  # as Java's clients choose, so a key has one partition
    "linger.ms": 1000,  # `flush` ends the lingering, so a wave leaves in full batches
    "message.timeout.ms": 30_000,
    "message.max.bytes": limits.MESSAGE_BYTES + 2**20,  # the topic's own limit decides
    "topic.metadata.propagation.max.ms": 2000,  # how long a missing topic may take to appear
}
_REFUSALS = (
    KafkaError.MSG_SIZE_TOO_LARGE,
    KafkaError.RECORD_LIST_TOO_LARGE,
    KafkaError.INVALID_RECORD,
    KafkaError.INVALID_TIMESTAMP,
)


class Sender:
    def __init__(self, access: Access) -> None:
        self._access = access
        self._producer: Producer | None = None
        self._topics: set[str] = set()  # those that the producer has asked about

    def send(self, batch: Sequence[Outgoing]) -> list[Outcome]:
        outcomes: list[Outcome] = [UNTRIED] * len(batch)
        held: set[str] = set()
        for wave in _waves(batch):
            parcels = {}
            for index in wave:
                if batch[index].key not in held:
                    try:
                        parcels[index] = pack(batch[index], self._access.settings)
                    except Trouble as trouble:
                        outcomes[index] = trouble.problem
            for index, problem in self._deliver(parcels).items():
                outcomes[index] = problem
            held.update(batch[index].key for index in wave if outcomes[index] is not None)
        return outcomes

    def close(self) -> None:
        """What has no report yet may or may not be stored. Sent again, it keeps its id."""
        if self._producer is not None:
            self._producer.purge(blocking=False)
        self._producer = None
        self._topics.clear()

    def _deliver(self, parcels: dict[int, Parcel]) -> dict[int, Problem | None]:
        reports: dict[int, Problem | None] = {}
        try:
            self._produce(parcels, reports)
            # A broker refuses a whole batch for one record, or for its total size.
            refused = [i for i, report in reports.items() if report and report.kind is Kind.REFUSAL]
            for index in refused if len(refused) > 1 else ():
                del reports[index]
                self._produce({index: parcels[index]}, reports)
        except Trouble as trouble:
            outage = trouble.problem
        except Stopped:
            outage = UNREACHABLE.problem(brokers=self._access.settings.brokers)
        else:
            if any(reports.values()):  # the producer may remember a missing topic, or be broken
                self.close()
            return reports
        stored = [index for index, report in reports.items() if report is None]
        self.close()
        return dict.fromkeys(parcels, outage) | dict.fromkeys(stored)

    def _produce(self, parcels: dict[int, Parcel], reports: dict[int, Problem | None]) -> None:
        """Returns once each parcel has the broker's report."""
        if not parcels:
            return
        access = self._access
        if self._producer is None:
            self._producer = access.connect(Producer, _PRODUCER)
        producer = self._producer

        def report(index: int, error: KafkaError | None, _: Message | None) -> None:
            reports[index] = None if error is None else self._problem(error, parcels[index].topic)

        for index, (topic, key, value, headers) in parcels.items():
            if topic not in self._topics:  # left to itself, a new producer idles for half a second
                access.metadata(producer, topic)
                self._topics.add(topic)
            try:
                producer.produce(
                    topic, value, key, headers=[*headers], on_delivery=partial(report, index)
                )
            except KafkaException as failure:
                report(index, failure.args[0], None)
        while producer.flush(GLANCE):
            if access.stop.is_set():
                raise Stopped
            if access.reported(KafkaError._ALL_BROKERS_DOWN, KafkaError._AUTHENTICATION):
                access.metadata(producer, topic)  # raises if that is still so

    def _problem(self, error: KafkaError, topic: str) -> Problem:
        if error.code() in _REFUSALS:
            return RECORD_REFUSED.problem(topic=topic, reason=error.str())
        return self._access.trouble(error, topic).problem


def _waves(batch: Sequence[Outgoing]) -> list[list[int]]:
    """No wave has two of one key: the second would be stored even if the first were refused."""
    waves: list[list[int]] = []
    earlier: Counter[str] = Counter()
    for index, message in enumerate(batch):
        if earlier[message.key] == len(waves):
            waves.append([])
        waves[earlier[message.key]].append(index)
        earlier[message.key] += 1
    return waves
