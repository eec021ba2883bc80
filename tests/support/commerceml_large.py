"""Large exports shaped like real ones: about 2 KB a product and 1 KB an offer."""

import random
import uuid

from tests.support.commerceml import NAMESPACE

_WORDS = "Коврик Ламинат Ботфорты Блузка Чайник белый серый детский прочный складной 22 мм".split()  # noqa: SIM905
_PRODUCT = """\
			<Товар>
				<Ид>{id}</Ид>
				<Артикул>А-{number}</Артикул>
				<Наименование>{name}</Наименование>
				<БазоваяЕдиница Код="796" НаименованиеПолное="Штука">шт</БазоваяЕдиница>
				<Группы>
					<Ид>{group}</Ид>
				</Группы>
				<ЗначенияСвойств>
{properties}				</ЗначенияСвойств>
				<СтавкиНалогов>
					<СтавкаНалога>
						<Наименование>НДС</Наименование>
						<Ставка>20</Ставка>
					</СтавкаНалога>
				</СтавкиНалогов>
				<ЗначенияРеквизитов>
{requisites}				</ЗначенияРеквизитов>
			</Товар>
"""
_PAIR = """\
					<{0}>
						<{1}>{2}</{1}>
						<Значение>{3}</Значение>
					</{0}>
"""
_OFFER = """\
			<Предложение>
				<Ид>{id}</Ид>
				<Артикул>А-{number}</Артикул>
				<Наименование>{name}</Наименование>
				<БазоваяЕдиница Код="796" НаименованиеПолное="Штука">шт</БазоваяЕдиница>
				<Цены>
					<Цена>
						<Представление>{price} RUB за шт</Представление>
						<ИдТипаЦены>{price_type}</ИдТипаЦены>
						<ЦенаЗаЕдиницу>{price}</ЦенаЗаЕдиницу>
						<Валюта>RUB</Валюта>
						<Единица>шт</Единица>
						<Коэффициент>1</Коэффициент>
					</Цена>
				</Цены>
				<Количество>{quantity}</Количество>
				<Склад ИдСклада="{warehouse}" КоличествоНаСкладе="{quantity}"/>
			</Предложение>
"""


def write_large_export(folder, count, *, namespace=NAMESPACE, hour=10, seed=1):
    """Writes a full `import.xml` and `offers.xml`. Ids are random, an index's worst case."""
    chance = random.Random(seed)

    def new_id():
        return str(uuid.UUID(int=chance.getrandbits(128)))

    catalog, price_type, warehouse = new_id(), new_id(), new_id()
    groups, properties = [new_id() for _ in range(200)], [new_id() for _ in range(3)]
    xmlns = f' xmlns="{namespace}"' if namespace else ""
    head = (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<КоммерческаяИнформация{xmlns} '
        f'ВерсияСхемы="2.07" ДатаФормирования="2024-03-01T{hour:02}:00:00">\n'
    )
    section = f'СодержитТолькоИзменения="false"><Ид>{catalog}</Ид>'

    def named(list_name, name, ids):
        items = (f"<{name}><Ид>{i}</Ид><Наименование>{i[:8]}</Наименование></{name}>" for i in ids)
        return f"<{list_name}>{''.join(items)}</{list_name}>\n"

    folder.mkdir(parents=True, exist_ok=True)
    paths = folder / "import.xml", folder / "offers.xml"
    with (
        paths[0].open("w", encoding="utf-8") as goods,
        paths[1].open("w", encoding="utf-8") as sale,
    ):
        goods.write(f"{head}<Классификатор><Ид>{catalog}</Ид>{named('Группы', 'Группа', groups)}")
        goods.write(f"{named('Свойства', 'Свойство', properties)}</Классификатор>\n")
        goods.write(f"<Каталог {section}<Товары>\n")
        sale.write(f"{head}<ПакетПредложений {section}{named('ТипыЦен', 'ТипЦены', [price_type])}")
        sale.write(f"{named('Склады', 'Склад', [warehouse])}<Предложения>\n")
        for number in range(count):
            name = " ".join(chance.choices(_WORDS, k=4))
            shared = {"id": new_id(), "number": number, "name": name}
            facts = {"ВидНоменклатуры": "Товар", "Полное наименование": name, "Вес": number % 9}
            goods.write(
                _PRODUCT.format(
                    **shared,
                    group=chance.choice(groups),
                    properties="".join(
                        _PAIR.format("ЗначенияСвойства", "Ид", id, chance.choice(_WORDS))
                        for id in properties
                    ),
                    requisites="".join(
                        _PAIR.format("ЗначениеРеквизита", "Наименование", *fact)
                        for fact in facts.items()
                    ),
                )
            )
            sale.write(
                _OFFER.format(
                    **shared,
                    price=f"{chance.randrange(10, 20_000)}.{chance.choice(('00', '50', '90'))}",
                    price_type=price_type,
                    quantity=chance.randrange(500),
                    warehouse=warehouse,
                )
            )
        goods.write("</Товары></Каталог></КоммерческаяИнформация>\n")
        sale.write("</Предложения></ПакетПредложений></КоммерческаяИнформация>\n")
    return paths
