"""The stand-in's virtual tables, `Balance` and `SliceLast`, worked out from the records."""

import re

from tests.support.onec_base import Refusal
from tests.support.onec_metadata import Table

CALL = re.compile(r"(\w+)/(Balance|SliceLast)\((.*)\)")


def virtual_table(base, set, function, arguments):
    """The table and its rows. Inactive records have no part in either."""
    given = dict(re.findall(r"(\w+)=(?:datetime)?'([^']*)'", arguments))
    register = set.removesuffix("_RecordType")
    records = [
        record
        for values in base.all(register)
        for record in values.get("RecordSet", [values])
        if record.get("Active", True)
    ]
    if function == "Balance" and f"{set}_Balance" in base.row_types:
        return _balance(base.row_types[f"{set}_Balance"], records, given)
    # A register that has recorders binds its slice to `_RecordType`, not to the record sets.
    if function == "SliceLast" and set in base.tables and "Period" in base.tables[set].key:
        return _slice(base.tables[set], records, given)
    raise Refusal(404, "8", f"Сегмент пути {function} не найден")


def _balance(row_type, records, given):
    """Before `Period`, or else after every record. A row whose resources are all 0 is left out."""
    resources = [name for name in row_type.fields if name.endswith("Balance")]
    by_name = {name.removesuffix("_Key"): name for name in row_type.fields if name not in resources}
    names = [name for name in given.get("Dimensions", "").split(",") if name] or by_name
    if unknown := {*names} - by_name.keys():
        raise Refusal(400, "0", f"Поле не найдено: {unknown}")
    key, rows = [by_name[name] for name in names], {}
    for record in records:
        if record["Period"] < given.get("Period", "9"):
            values = {name: record[name] for name in key}
            row = rows.setdefault(tuple(values.values()), values | dict.fromkeys(resources, 0))
            sign = -1 if record["RecordType"] == "Expense" else 1
            for name in resources:
                row[name] += sign * record[name.removesuffix("Balance")]
    table = Table(key, {name: row_type.fields[name] for name in (*key, *resources)})
    return table, [row for row in rows.values() if any(map(row.get, resources))]


def _slice(table, records, given):
    """For each set of all dimensions: up to and with `Period`, or else also from the future."""
    key = [name for name in table.key if name not in ("Recorder", "Recorder_Type", "Period")]
    rows = {
        tuple(map(record.get, key)): record
        for record in sorted(records, key=lambda record: record["Period"])
        if record["Period"] <= given.get("Period", "9")
    }
    return Table(key, table.fields), list(rows.values())
