"""The Russian names that 1C itself gives to what its OData service calls in English."""

_KINDS = {
    "Catalog": "Справочник",
    "Document": "Документ",
    "DocumentJournal": "ЖурналДокументов",
    "Enum": "Перечисление",
    "Constant": "Константа",
    "ExchangePlan": "ПланОбмена",
    "ChartOfAccounts": "ПланСчетов",
    "ChartOfCalculationTypes": "ПланВидовРасчета",
    "ChartOfCharacteristicTypes": "ПланВидовХарактеристик",
    "InformationRegister": "РегистрСведений",
    "AccumulationRegister": "РегистрНакопления",
    "AccountingRegister": "РегистрБухгалтерии",
    "CalculationRegister": "РегистрРасчета",
    "BusinessProcess": "БизнесПроцесс",
    "Task": "Задача",
}
_FIELDS = {
    "Ref": "Ссылка",
    "Code": "Код",
    "Description": "Наименование",
    "Parent": "Родитель",
    "Owner": "Владелец",
    "IsFolder": "ЭтоГруппа",
    "DeletionMark": "ПометкаУдаления",
    "Predefined": "Предопределенный",
    "PredefinedDataName": "ИмяПредопределенныхДанных",
    "DataVersion": "ВерсияДанных",
    "Number": "Номер",
    "Date": "Дата",
    "Posted": "Проведен",
    "LineNumber": "НомерСтроки",
    "Period": "Период",
    "Recorder": "Регистратор",
    "RecordType": "ВидДвижения",
    "RecordSet": "НаборЗаписей",
    "Active": "Активность",
}
SHORTEST_PREFIX = 4  # letters of a kind that a search takes for the kind


def russian_type(name: str) -> str:
    """Catalog.Контрагенты is Справочник.Контрагенты. Any other name stays as it is."""
    kind, dot, rest = name.partition(".")
    return f"{_KINDS[kind]}.{rest}" if dot and kind in _KINDS else name


def russian_field(path: str) -> str:
    return ".".join(_FIELDS.get(name, name) for name in path.split("."))


def stored_types(words: str) -> list[str]:
    """How the types that an operator means by «Справочник» or «Документ.Заказ» begin as stored."""
    typed, dot, rest = words.casefold().partition(".")
    return [
        f"{kind}.{rest}"
        for kind, russian in _KINDS.items()
        if russian.casefold() == typed
        or (not dot and len(typed) >= SHORTEST_PREFIX and russian.casefold().startswith(typed))
    ]
