"""Units of measure, by the words in which labels write them, without accents."""

from typing import NamedTuple

from bertsort_sql.ordering.rules.word_lists import by_word


class Unit(NamedTuple):
    dimension: str
    size: float
    offset: float = 0.0


DAY = 86_400.0
WEEK = 7 * DAY
YEAR = 365.25 * DAY
MONTH = YEAR / 12
# By dimension, each unit's words and its size in the base unit.
_SIZES: dict[str, dict[str, float]] = {
    "time": {
        "ns nanosecond": 1e-9,
        "μs microsecond": 1e-6,
        "ms msec millisecond": 1e-3,
        "s sec second seconde segundo sekunde sekunden secondi 秒 초": 1.0,
        "min minute minuto minuten minuti минут минуты 分 分钟 분": 60.0,
        "h hr hour hora heure stunde stunden std ora ore uur timme час часа часов": 3600.0,
        "小时 時間 시간": 3600.0,
        "d day night dia jour tag tage tagen giorno giorni dag dagen день дня дней": DAY,
        "天 日 일": DAY,
        "wk week semana semaine woche wochen settimana settimane weken": WEEK,
        "veckan vecka uke uken uge ugen tygodniu tydzien hafta minggu": WEEK,
        "неделя недели недель неделю 周 週 週間 주": WEEK,
        "fortnight": 2 * WEEK,
        "mo mon mth mnth month mes meses mois monat monate monaten mese mesi": MONTH,
        "maand maanden месяц месяца месяцев 个月 ヶ月 か月 개월": MONTH,
        "manad manaden maned maneden miesiac miesiacu bulan": MONTH,
        "quarter qtr trimestre": 3 * MONTH,
        "semester": 6 * MONTH,
        "y yr yo year annum ano ans annee jahr jahre jahren anno anni jaar": YEAR,
        "aret roku tahun год года лет 年 岁 歳 년 세": YEAR,
        "decade": 10 * YEAR,
        "century centuries": 100 * YEAR,
    },
    "length": {
        "nm": 1e-9,
        "μm micron": 1e-6,
        "mm millimeter millimetre": 1e-3,
        "cm centimeter centimetre": 1e-2,
        "meter metre metro": 1.0,
        "km kilometer kilometre kilometro": 1e3,
        'inch inches "': 0.0254,
        "ft foot feet '": 0.3048,
        "yd yard": 0.9144,
        "mi mile": 1609.344,
    },
    "mass": {
        "μg ug mcg microgram": 1e-6,
        "mg milligram": 1e-3,
        "gr gram gramme gramo grama gramm": 1.0,
        "kg kilo kilogram": 1e3,
        "ton tonne": 1e6,
        "oz ounce": 28.35,
        "lb pound": 453.6,
        "stone": 6350.0,
    },
    "volume": {
        "ml cc milliliter millilitre": 1e-3,
        "cl": 1e-2,
        "dl": 0.1,
        "l ltr liter litre litro": 1.0,
        "tsp teaspoon": 0.005,
        "tbsp tablespoon": 0.015,
        "cup": 0.24,
        "pint": 0.473,
        "qt quart": 0.946,
        "floz": 0.0296,
        "gal gallon": 3.785,
    },
    "data": {
        "byte": 1.0,
        "kb kilobyte": 1e3,
        "mb megabyte": 1e6,
        "gb gigabyte": 1e9,
        "tb terabyte": 1e12,
        "pb petabyte": 1e15,
        "kib": 2**10,
        "mib": 2**20,
        "gib": 2**30,
        "tib": 2**40,
        "pib": 2**50,
    },
    "bandwidth": {"bps": 1.0, "kbps kbit": 1e3, "mbps mbit": 1e6, "gbps gbit": 1e9},
    "frequency": {"hz": 1.0, "khz": 1e3, "mhz": 1e6, "ghz": 1e9},
    "speed": {"kph kmh": 1.0, "mph": 1.609, "knot kt": 1.852},
    "power": {"watt": 1.0, "kw kilowatt": 1e3, "megawatt": 1e6, "hp": 745.7},
    "energy": {"wh": 1.0, "kwh": 1e3, "mwh": 1e6, "gwh": 1e9},
    "area": {"sqft": 0.0929, "sqm": 1.0, "acre": 4047.0, "ha hectare": 1e4, "sqkm": 1e6},
    "concentration": {"ppb": 1e-9, "ppm": 1e-6},
    "tobacco": {"cigarette cig": 1.0, "pack": 20.0},
    "number": {"cent ¢": 0.01},
}
UNITS = {
    word: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for word, size in by_word(sizes).items()
}
UNITS |= {"°c": Unit("temperature", 1.0), "°f": Unit("temperature", 5 / 9, -160 / 9)}

# These measure an amount, and convert to nothing here.
LONE_UNITS = frozenset(
    "% ‰ percent pct pp mv v kv volt amp mah ah va ohm ω kω db dba psi bar pa hpa kpa mpa mmhg "
    "rpm bpm fps cal kcal kj btu lux lumen px dpi mp bit pt iu mmol mol star bed bedroom door "
    "seat pc".split()
)

PERIODS = by_word(
    {
        "hourly stundlich": 3600.0,
        "daily nightly everyday diariamente diario taglich quotidiennement quotidianamente": DAY,
        "dagelijks dagligen daglig dagligt dziennie codziennie ежедневно sehari": DAY,
        "weekly semanalmente semanal wochentlich hebdomadaire settimanale wekelijks": WEEK,
        "ukentlig ugentligt tygodniowo еженедельно seminggu": WEEK,
        "fortnightly biweekly quincenal quinzenal quinzenalmente": 2 * WEEK,
        "semimonthly": MONTH / 2,
        "monthly mensualmente mensalmente mensual mensal monatlich mensuel mensile": MONTH,
        "maandelijks manedlig miesiecznie ежемесячно sebulan": MONTH,
        "bimonthly": 2 * MONTH,
        "quarterly trimestral trimestriel trimestrale vierteljahrlich": 3 * MONTH,
        "semiannually semiannual biannually biannual halfyearly semestral halbjahrlich": 6 * MONTH,
        "yearly annually annual anualmente anual jahrlich annuel annuale jaarlijks": YEAR,
        "arligen arlig rocznie ежегодно setahun": YEAR,
        "biennially biennial": 2 * YEAR,
    }
)


def find_unit(word: str) -> Unit | None:
    return UNITS.get(word) or (UNITS.get(word.removesuffix("s")) if len(word) > 2 else None)
