"""Writes batches of records into the storefront: only what differs, and never over newer data.

A stamp is a file's date and its export's arrival in one number. The ledger holds the stamp at
which each record, and each offer's whole list of prices or of stock, was last heard of. A price
or a stock figure that came by itself carries its stamp in its own row.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from operator_app.catalog import schema
from operator_app.catalog.schema import ALL, SOME, UNSTATED, Child, Table
from operator_app.catalog.storefront import Storefront
from operator_app.core import codec
from operator_app.core.causes import exports as causes
from operator_app.core.problems import Cause

Finding = tuple[Cause, list[tuple[int, str]]]  # with the line and id of each record it concerns


@dataclass(frozen=True)
class Origin:
    catalog: str
    stamp: int
    snapshot: bool = False
    whole_lists: bool = False  # a price or a warehouse that an offer does not list is gone


def catalog_number(catalog: str) -> int:
    return int.from_bytes(codec.digest(catalog.encode())[:6])


class Merge:
    """Within one transaction. Give it each table's batches in the order of their stamps."""

    def __init__(self, storefront: Storefront) -> None:
        self.changed = 0
        self._storefront = storefront
        self._run = storefront.run
        self._newest: int = storefront.value("SELECT newest FROM sync_state")

    def forget_dates_from(self, stamp: int) -> None:
        """Makes all that the storefront holds count as older than the stamp."""
        dated = [
            *(("sync_ledger", column) for column in schema.LEDGER_DATES),
            *((child.name, "sync_stamp") for child in schema.OFFERS.children),
            ("sync_snapshots", "stamp"),
            ("sync_state", "newest"),
        ]
        for table, column in dated:
            self._run(f"UPDATE {table} SET {column} = {stamp - 1} WHERE {column} >= {stamp}")
        self._newest = min(self._newest, stamp - 1)

    def write(self, table: Table, blocks: list[bytes], origin: Origin) -> list[Finding]:
        self._load(table, blocks)
        findings: list[Finding] = []
        if origin.stamp < self._newest:
            older = sorted(set(self._drop_older(table, origin.stamp)))
            if table in (schema.PRODUCTS, schema.OFFERS) and not origin.snapshot:
                findings.append((causes.OLDER_DATA, older))
        if table is schema.PRODUCTS:
            findings.append((causes.NO_NAME, self._drop_nameless()))
        if table is schema.OFFERS:
            findings.append((causes.UNKNOWN_PRODUCT, self._link_offers()))
        self._write_records(table)
        if table is schema.PRODUCTS:
            self._adopt_offers()
        for child in table.children:
            self._write_child(table, child, origin)
        self._write_ledger(table, origin)
        self._run(f"UPDATE sync_state SET newest = {origin.stamp} WHERE newest < {origin.stamp}")
        return findings

    def _load(self, table: Table, blocks: list[bytes]) -> None:
        dialect = self._storefront.dialect
        for (name, columns), block in zip(schema.incoming(table).items(), blocks, strict=True):
            fields = ", ".join(
                f"CAST(value ->> {index} AS {dialect.type(type)})"
                for index, type in enumerate(columns.values())
            )
            self._storefront.clear(name)
            self._run(f"INSERT INTO {name} SELECT {fields} FROM {dialect.rows_of_json}", block)

    def _drop_older(self, table: Table, stamp: int) -> Iterator[tuple[int, str]]:
        """Blanks what is older than the storefront's. It may still fill a field never sent."""
        new, rows = f"new_{table.name}", self._storefront.rows

        def overtaken(prefix: str) -> str:
            return (
                f"EXISTS (SELECT 1 FROM sync_ledger l WHERE l.book = {table.book} "
                f"AND l.id = {new}.id AND l.{prefix}stamp > {stamp})"
            )

        blanks = ", ".join(
            f"{column} = (SELECT {new}.{column} FROM {table.name} t "
            f"WHERE t.id = {new}.id AND t.{column} IS NULL)"
            for column in table.columns
        )
        yield from rows(
            f"UPDATE {new} SET {blanks} WHERE active IS NOT NULL AND {overtaken('')} "
            "RETURNING line, id"
        )
        for child in table.children:
            stated, stale = f"{child.name}_stated", overtaken(child.prefix)
            if child.data:
                # A total without warehouses cannot be set beside a newer figure for one of them.
                newer_row = (
                    f"EXISTS (SELECT 1 FROM {child.name} c WHERE c.sync_stamp > {stamp} "
                    f"AND c.{child.parent} = n.{child.parent} AND {{}})"
                )
                having = (
                    f"EXISTS (SELECT 1 FROM new_{child.name} n WHERE n.{child.parent} = {new}.id"
                )
                stale += f" OR {having} AND {newer_row.format(f'n.{child.key} = {_BLANK}')})"
                same_key = newer_row.format(f"c.{child.key} = n.{child.key}")
                yield from rows(f"SELECT line, id FROM {new} WHERE {having} AND {same_key})")
            yield from rows(
                f"UPDATE {new} SET {stated} = {UNSTATED} WHERE {stated} <> {UNSTATED} "
                f"AND ({stale}) RETURNING line, id"
            )
            self._run(
                f"DELETE FROM new_{child.name} WHERE {child.parent} IN "
                f"(SELECT id FROM {new} WHERE {stated} = {UNSTATED})"
            )

    def _drop_nameless(self) -> list[tuple[int, str]]:
        nameless = self._storefront.rows(
            "DELETE FROM new_products WHERE name IS NULL "
            "AND NOT EXISTS (SELECT 1 FROM products p WHERE p.id = new_products.id) "
            "RETURNING line, id"
        )
        if nameless:
            self._run(
                "DELETE FROM new_product_groups "
                "WHERE product_id NOT IN (SELECT id FROM new_products)"
            )
        return sorted(nameless)

    def _link_offers(self) -> list[tuple[int, str]]:
        """Old senders put the `#` into a product's own id. Returns the offers with no product."""
        self._run(
            "UPDATE new_offers SET product_id = id WHERE product_id <> id "
            "AND EXISTS (SELECT 1 FROM products p WHERE p.id = new_offers.id)"
        )
        return self._storefront.rows(
            "SELECT line, id FROM new_offers n WHERE product_id IS NOT NULL "
            "AND NOT EXISTS (SELECT 1 FROM products p WHERE p.id = n.product_id) ORDER BY line"
        )

    def _adopt_offers(self) -> None:
        self._run(
            "UPDATE offers SET product_id = id WHERE product_id <> id AND id IN "
            "(SELECT id FROM new_products WHERE id <> replace(id, '#', ''))"
        )

    def _write_records(self, table: Table) -> None:
        name, columns = table.name, table.columns
        merged = ", ".join(f"{c} = COALESCE(n.{c}, {name}.{c})" for c in columns)
        differs = " OR ".join(f"COALESCE(n.{c} <> {name}.{c}, n.{c} IS NOT NULL)" for c in columns)
        self.changed += self._run(
            f"UPDATE {name} SET {merged} FROM new_{name} n WHERE {name}.id = n.id AND ({differs})"
        )
        fresh = ", ".join("COALESCE(active, TRUE)" if c == "active" else c for c in columns)
        self.changed += self._run(
            f"INSERT INTO {name} (id, {', '.join(columns)}) SELECT id, {fresh} FROM new_{name} "
            "WHERE TRUE ON CONFLICT DO NOTHING"
        )

    def _write_child(self, table: Table, child: Child, origin: Origin) -> None:
        name, parent, key, stamp = child.name, child.parent, child.key, origin.stamp
        whole = f"n.{name}_stated IN ({ALL}, {SOME if origin.whole_lists and child.data else ALL})"
        same_row = f"c.{parent} = {name}.{parent} AND c.{key} = {name}.{key}"
        not_newer = f"{name}.sync_stamp <= {stamp}" if child.data else "TRUE"
        owners = f"SELECT id FROM new_{table.name} n WHERE n.{name}_stated <> {UNSTATED}"
        # A total without warehouses gives way to any figure that names one.
        lacking = (
            f"{parent} IN ({owners}) AND {child.live} AND {not_newer} "
            f"AND NOT EXISTS (SELECT 1 FROM new_{name} c WHERE {same_row}) "
            f"AND EXISTS (SELECT 1 FROM new_{table.name} n WHERE n.id = {name}.{parent} "
            f"AND ({whole} OR n.{name}_stated = {SOME} AND {name}.{key} = {_BLANK}))"
        )
        if child.retire:
            retire = f"UPDATE {name} SET {child.retire}, sync_stamp = {stamp}"
        else:
            retire = f"DELETE FROM {name}"
        self.changed += self._run(f"{retire} WHERE {lacking}")

        columns, values = list(child.all_columns), list(child.all_columns)
        sets = [f"{column} = c.{column}" for column in child.columns]
        differs = [f"{name}.{column} <> c.{column}" for column in child.columns]
        if child.data:
            columns.append("sync_stamp")
            values.append(str(stamp))
            sets.append(f"sync_stamp = {stamp}")
            if not origin.whole_lists:
                differs.append(f"{name}.sync_stamp < {stamp}")
        if sets:
            self.changed += self._run(
                f"UPDATE {name} SET {', '.join(sets)} FROM new_{name} c "
                f"WHERE {same_row} AND {not_newer} AND ({' OR '.join(differs)})"
            )
        self.changed += self._run(
            f"INSERT INTO {name} ({', '.join(columns)}) SELECT {', '.join(values)} "
            f"FROM new_{name} WHERE TRUE ON CONFLICT DO NOTHING"
        )

    def _write_ledger(self, table: Table, origin: Origin) -> None:
        heard = {"": "active IS NOT NULL"} | {
            child.prefix: f"{child.name}_stated "
            + (f"<> {UNSTATED}" if origin.whole_lists else f"= {ALL}")
            for child in table.children
            if child.data
        }
        stamps = ", ".join(
            f"CASE WHEN {condition} THEN {origin.stamp} ELSE 0 END" for condition in heard.values()
        )
        sets = ", ".join(
            f"{p}stamp = CASE WHEN excluded.{p}stamp = 0 THEN l.{p}stamp ELSE excluded.{p}stamp END, "
            f"{p}missed = CASE WHEN excluded.{p}stamp < l.{p}missed THEN l.{p}missed ELSE 0 END"
            for p in heard
        )
        self._run(
            f"INSERT INTO sync_ledger AS l (book, id, catalog, born, "
            f"{', '.join(f'{prefix}stamp' for prefix in heard)}) "
            f"SELECT {table.book}, id, {catalog_number(origin.catalog)}, {origin.stamp}, {stamps} "
            f"FROM new_{table.name} WHERE TRUE ON CONFLICT (book, id) DO UPDATE "
            f"SET catalog = excluded.catalog, {sets}"
        )


_BLANK = "''"
