"""The words in which quantities are written, without accents."""

import re
from typing import NamedTuple, TypeVar

T = TypeVar("T")


def _by_word(table: dict[str, T]) -> dict[str, T]:
    return {word: meaning for words, meaning in table.items() for word in words.split()}


def _counted(words: str, start: int = 1, step: int = 1) -> dict[str, float]:
    return {word: start + step * i for i, word in enumerate(words.split())}


CARDINALS = {
    **_counted("zero one two three four five six seven eight nine ten eleven twelve", start=0),
    **_counted("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", start=13),
    **_counted("twenty thirty forty fifty sixty seventy eighty ninety", start=20, step=10),
}
ORDINALS = {
    **_counted("first second third fourth fifth sixth seventh eighth ninth tenth eleventh"),
    **_counted("twelfth thirteenth fourteenth fifteenth sixteenth seventeenth", start=12),
    **_counted("eighteenth nineteenth twentieth", start=18),
}
# Used only where a whole value is one of them, since many are words in another language.
FOREIGN_CARDINALS = [
    _counted(words, start=0)
    for words in (
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
        "zero un deux trois quatre cinq six sept huit neuf dix onze douze",
        "null eins zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
        "zero uno due tre quattro cinque sei sette otto nove dieci undici dodici",
        "zero um dois tres quatro cinco seis sete oito nove dez onze doze",
        "nul een twee drie vier vijf zes zeven acht negen tien elf twaalf",
        "零 一 二 三 四 五 六 七 八 九 十 十一 十二",
    )
]
REPETITIONS = _counted("once twice thrice")
# "Several times a month" has to stay under "once a week".
VAGUE_COUNTS = {"couple": 2.2, "few": 3.0, "several": 3.5, "multiple": 3.5, "many": 4.2}
FRACTIONS = _by_word(
    {
        "half": 1 / 2,
        "third thirds": 1 / 3,
        "quarter quarters fourth fourths": 1 / 4,
        "fifth fifths": 1 / 5,
        "tenth tenths": 1 / 10,
    }
)
MULTIPLIERS = _by_word(
    {
        "dozen": 12.0,
        "hundred": 1e2,
        "k thousand mille tausend 千 천": 1e3,
        "万 萬 만": 1e4,
        "lakh lakhs lac": 1e5,
        "million millions mil mln mn mio millon millones millionen milioni milhoes": 1e6,
        "crore crores cr": 1e7,
        "亿 億 억": 1e8,
        "billion billions bn bln b mrd milliard milliards milliarden": 1e9,
        "trillion tn": 1e12,
    }
)


class Unit(NamedTuple):
    dimension: str
    size: float


def _units(dimension: str, sizes: dict[str, float]) -> dict[str, Unit]:
    return {word: Unit(dimension, size) for word, size in _by_word(sizes).items()}


DAY = 86_400.0
WEEK = 7 * DAY
YEAR = 365.25 * DAY
MONTH = YEAR / 12
UNITS = {
    **_units(
        "time",
        {
            "ns nanosecond": 1e-9,
            "μs microsecond": 1e-6,
            "ms msec millisecond": 1e-3,
            "s sec second seconde segundo sekunde sekunden secondi 秒 초": 1.0,
            "min minute minuto minuten minuti минут минуты 分 分钟 분": 60.0,
            "h hr hour hora heure stunde stunden std ora ore uur час часа часов": 3600.0,
            "小时 時間 시간": 3600.0,
            "d day night dia jour tag tage tagen giorno giorni dag dagen день дня дней": DAY,
            "天 日 일": DAY,
            "w wk week semana semaine woche wochen settimana settimane weken": WEEK,
            "неделя недели недель неделю 周 週 週間 주": WEEK,
            "fortnight": 2 * WEEK,
            "mo mon mth mnth month mes meses mois monat monate monaten mese mesi": MONTH,
            "maand maanden месяц месяца месяцев 个月 ヶ月 か月 개월": MONTH,
            "quarter qtr trimestre": 3 * MONTH,
            "semester": 6 * MONTH,
            "y yr yo year annum ano ans annee jahr jahre jahren anno anni jaar": YEAR,
            "год года лет 年 岁 歳 년 세": YEAR,
            "decade": 10 * YEAR,
            "century centuries": 100 * YEAR,
        },
    ),
    **_units(
        "length",
        {
            "nm": 1e-9,
            "μm micron": 1e-6,
            "mm millimeter millimetre": 1e-3,
            "cm centimeter centimetre": 1e-2,
            "m meter metre metro": 1.0,
            "km kilometer kilometre": 1e3,
            'inch inches "': 0.0254,
            "ft foot feet '": 0.3048,
            "yd yard": 0.9144,
            "mi mile": 1609.344,
        },
    ),
    **_units(
        "mass",
        {
            "μg ug mcg microgram": 1e-6,
            "mg milligram": 1e-3,
            "g gr gram": 1.0,
            "kg kilo kilogram": 1e3,
            "t ton tonne": 1e6,
            "oz ounce": 28.35,
            "lb pound": 453.6,
        },
    ),
    **_units(
        "volume",
        {
            "ml cc milliliter millilitre": 1e-3,
            "cl": 1e-2,
            "dl": 0.1,
            "l liter litre": 1.0,
            "tsp teaspoon": 0.005,
            "tbsp tablespoon": 0.015,
            "cup": 0.24,
            "pint": 0.473,
            "qt quart": 0.946,
            "gal gallon": 3.785,
        },
    ),
    **_units(
        "data",
        {
            "byte": 1.0,
            "kb kib kilobyte": 1e3,
            "mb mib megabyte": 1e6,
            "gb gib gigabyte": 1e9,
            "tb tib terabyte": 1e12,
            "pb pib petabyte": 1e15,
        },
    ),
    **_units("bandwidth", {"bps": 1.0, "kbps kbit": 1e3, "mbps mbit": 1e6, "gbps gbit": 1e9}),
    **_units("frequency", {"hz": 1.0, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}),
    **_units("power", {"watt": 1.0, "kw": 1e3, "mw": 1e6, "gw": 1e9, "hp": 745.7}),
    **_units("energy", {"wh": 1.0, "kwh": 1e3, "mwh": 1e6, "gwh": 1e9}),
    **_units("area", {"sqft": 0.0929, "sqm": 1.0, "acre": 4047.0, "ha hectare": 1e4}),
    **_units("tobacco", {"cigarette cig": 1.0, "pack": 20.0}),
    **_units("number", {"cent ¢": 0.01}),
}

PERIODS = _by_word(
    {
        "hourly": 3600.0,
        "daily nightly everyday": DAY,
        "weekly": WEEK,
        "fortnightly biweekly": 2 * WEEK,
        "semimonthly": MONTH / 2,
        "monthly": MONTH,
        "bimonthly": 2 * MONTH,
        "quarterly": 3 * MONTH,
        "semiannually semiannual biannually biannual halfyearly": 6 * MONTH,
        "yearly annually annual": YEAR,
        "biennially biennial": 2 * YEAR,
    }
)
TIMES = frozenset(
    "times time x veces vez fois mal volte volta vezes keer раз раза 次 回 번 회".split()
)
PER = frozenset("per a an each every / por al par pro".split())

# Each pattern becomes one sign. Negated forms come first, since they contain the others.
_LESS = r"less|fewer|lower|smaller|shorter|younger|earlier|below|under"
_MORE = r"more|greater|higher|larger|bigger|longer|older|later|above|over"
BOUNDS = [
    (re.compile(pattern), f" {sign} ")
    for pattern, sign in (
        (
            rf"\b(?:no|not) (?:{_MORE})\b(?: than)?|\b(?:or|and|&) ?(?:{_LESS}|before)\b(?! ?\w)",
            "≤",
        ),
        (rf"\b(?:no|not) (?:{_LESS})\b(?: than)?|\b(?:or|and|&) ?(?:{_MORE}|after|up)\b", "≥"),
        (r"<=|=<|\b(?:at most|up ?to|max|maximum|within|lte|le|hasta|jusqu'a|fino a|ate)\b", "≤"),
        (r"^bis\b|\bou moins\b|\bo menos\b|以下|以内|이하|^до\b", "≤"),
        (r">=|=>|\b(?:at least|minimum|gte|ge|onwards?|since|ab|au moins)\b|以上|이상", "≥"),
        (r"\b(?:plus|mas|mehr|piu|mais|meer|более|больше)$|\+(?!\d)", "≥"),
        (rf"\b(?:{_LESS}|lt|before|pre|prior to|almost|nearly|menos|moins|unter)\b", "<"),
        (r"\b(?:weniger|meno|minder|менее|меньше)\b|未満|不到|少于|不足|미만", "<"),
        (rf"\b(?:{_MORE}|gt|after|post|beyond|exceeds?|mas|plus|uber|mehr|piu|oltre)\b", ">"),
        (r"\b(?:mais|acima|meer|более|больше|свыше)\b|超过|超|초과", ">"),
    )
]
NOTHING = re.compile(
    r"(?:none|never|no|not|nothing|nil|nobody|free|without|don't|do not|did not|didn't|"
    r"nunca|ningun[oa]?|nada|jamais|aucune?|nie|niemals|keine?|mai|nessun[oa]?|nenhuma?|nooit|"
    r"geen|никогда|нет)\b|从不|没有|なし|없음"
)
# Words that leave a quantity a quantity.
FILLER = frozenset(
    "a an the of to than thn or and but between from about around approx approximately roughly "
    "exactly just only in all for per at least equal age ages aged old ago past last often times "
    "circa ca time x th st nd rd dollars usd eur euros gbp percent pct de entre y et und bis "
    "als".split()
)
# "Store 12" names a store, and is not more than "Store 3".
IDENTIFIERS = frozenset(
    "id store shop site branch region district ward area zone group team user customer client "
    "product item sku supplier vendor account dept department route line room machine sensor "
    "subject patient plot block cluster segment type category cat model treatment option "
    "variant campaign channel station warehouse school code".split()
)
