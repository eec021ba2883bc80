"""The made-up business of the demo: a head office's catalogue and receipts, a shop's orders."""

import random
import uuid
from decimal import Decimal
from typing import Any

Record = tuple[str, str, dict[str, Any] | None]

PRODUCTS = "Catalog.Номенклатура"
RECEIPTS = "Document.ЧекККМ"
ORDERS = "Document.ЗаказКлиента"
STOCK = "InformationRegister.Остатки"
WAREHOUSE = STOCK, "warehouse"
GROUPS = "Catalog.ВидыНоменклатуры"
OUTAGE_FILE = "loyalty-service-is-down"

HANDLERS = f'''\
import time
from pathlib import Path

from operator_app.api import Refuse, inbound


@inbound("{RECEIPTS}")
def take_receipt(message, context):
    if message.deleted:
        return context.delete()
    if message.data["Сумма"] < 0:
        raise Refuse(f"у чека {{message.data['Номер']}} отрицательная сумма")
    if message.data["Карта"] and Path(__file__).with_name("{OUTAGE_FILE}").exists():
        raise ConnectionError(f"нет ответа о бонусной карте {{message.data['Карта']}}")
    return context.save(message.data)


@inbound("{STOCK}")
def take_stock(message, context):
    time.sleep(3)  # a slow warehouse system, so that a worker can be seen at work
    return context.save(message.data)
'''

_GOODS = {
    "Чай": ("Ассам", "Сенча", "Улун", "Пуэр", "Матча"),
    "Кофе": ("Бразилия", "Колумбия", "Кения", "Эфиопия", "Суматра"),
    "Посуда": ("Чайник", "Турка", "Пиала", "Френч-пресс", "Термос"),
}
_SIZES = ("S", "M", "L", "XL")


def with_delivery(order: Record, way: str) -> Record:
    type, id, data = order
    return type, id, {**(data or {}), "Доставка": way}


class Trade:
    def __init__(self) -> None:
        self._random = random.Random(1)
        self._numbers = {RECEIPTS: 5000, ORDERS: 1030}
        self._products: list[Record] = []

    def catalogue(self) -> list[Record]:
        """Products come before their groups, so each has to wait for its own."""
        groups: list[Record] = []
        for group, names in _GOODS.items():
            groups.append((GROUPS, id := self._id(), {"Наименование": group}))
            for name in names:
                self._products += [self._product(f"{name} {size}", id) for size in _SIZES]
        return [*self._products, *groups]

    def repriced(self) -> Record:
        type, id, data = self._random.choice(self._products)
        return type, id, {**(data or {}), "Цена": self._price()}

    def late_product(self) -> Record:
        return PRODUCTS, self._id(), {"Наименование": "Подарочный набор", "Цена": self._price()}

    def receipt(self, with_card: bool = False, sign: int = 1) -> Record:
        card = str(self._random.randrange(10**7, 10**8)) if with_card else ""
        type, id, data = self.order(type=RECEIPTS)
        assert data
        return type, id, {**data, "Сумма": sign * data["Сумма"], "Карта": card}

    def order(self, product: Record | None = None, type: str = ORDERS) -> Record:
        products = [product] if product else self._random.sample(self._products, 2)
        lines: list[dict[str, Any]] = [
            {
                "Товар": {"$type": PRODUCTS, "$id": id},
                "Количество": self._random.randint(1, 5),
                "Цена": (data or {})["Цена"],
            }
            for _, id, data in products
        ]
        self._numbers[type] += 1
        total = sum(line["Количество"] * line["Цена"] for line in lines)
        return (
            type,
            self._id(),
            {"Номер": str(self._numbers[type]), "Товары": lines, "Сумма": total},
        )

    def _product(self, name: str, group: str) -> Record:
        data = {
            "Наименование": name,
            "Артикул": f"Т-{len(self._products) + self._random.randrange(1000, 9000)}",
            "Цена": self._price(),
            "Группа": {"$type": GROUPS, "$id": group},
        }
        return PRODUCTS, self._id(), data

    def _price(self) -> Decimal:
        return Decimal(self._random.randrange(40, 900) * 500).scaleb(-2)

    def _id(self) -> str:
        return str(uuid.UUID(int=self._random.getrandbits(128), version=4))
