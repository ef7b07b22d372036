"""The words in which quantities are written, without accents."""

import re

from bertsort_sql.ordering.rules.word_lists import by_word, places

CARDINALS = {
    **places("zero one two three four five six seven eight nine ten eleven twelve"),
    **places("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", start=13),
    **places("twenty thirty forty fifty sixty seventy eighty ninety", start=20, step=10),
}
ORDINALS = {
    **places("first second third fourth fifth sixth seventh eighth ninth tenth eleventh", start=1),
    **places("twelfth thirteenth fourteenth fifteenth sixteenth seventeenth", start=12),
    **places("eighteenth nineteenth twentieth", start=18),
}
# Many of these are words in another language, so a set must hold several from one list.
FOREIGN_CARDINALS = [
    places(words)
    for words in (
        "cero uno/una/un dos tres cuatro cinco seis siete ocho nueve diez once doce",
        "zero un/une deux trois quatre cinq six sept huit neuf dix onze douze",
        "null eins/ein/eine/einem/einer zwei drei vier funf sechs sieben acht neun zehn elf zwolf",
        "zero uno/una/un due tre quattro cinque sei sette otto nove dieci undici dodici",
        "zero um/uma dois/duas tres quatro cinco seis sete oito nove dez onze doze",
        "nul een twee drie vier vijf zes zeven acht negen tien elf twaalf",
        "noll/null/nul en/ett/et tva/to tre fyra/fire fem sex/seks sju/syv atta/atte/otte nio/ni",
        "zero jeden/jedna/jedno dwa/dwie/dwoje trzy/troje cztery/czworo piec szesc siedem osiem",
        "ноль один/одна/одно два/две/двое три/трое четыре/четверо пять шесть семь восемь девять",
        "sıfır bir iki uc dort bes altı yedi sekiz dokuz on",
        "nol satu dua tiga empat lima enam tujuh delapan sembilan sepuluh",
        "零 一 二/两 三 四 五 六 七 八 九 十 十一 十二",
    )
]
# Each of these means one when a unit, or a word for "times", follows it.
ONES = frozenset("un une una uno um uma ein eine einem einer een en ett bir один".split())
REPETITIONS = by_word(
    {
        "once einmal eenmaal sekali": 1.0,
        "twice zweimal tweemaal": 2.0,
        "thrice dreimal": 3.0,
        "mehrmals": 3.5,
        "viermal": 4.0,
    }
)
# "Several times a month" has to stay under "once a week".
VAGUE_COUNTS = by_word(
    {
        "couple paar": 2.2,
        "few algunas algumas quelques qualche alcune einige enkele nagra noen nogle": 3.0,
        "several multiple varias plusieurs diverse mehrere meerdere flera flere": 3.5,
        "kilka несколько birkac beberapa": 3.5,
        "many muchas muitas molte": 4.2,
    }
)
FRACTIONS = by_word(
    {
        "half": 1 / 2,
        "third thirds": 1 / 3,
        "quarter quarters fourth fourths": 1 / 4,
        "fifth fifths": 1 / 5,
        "tenth tenths": 1 / 10,
    }
)
MULTIPLIERS = by_word(
    {
        "pico": 1e-12,
        "nano": 1e-9,
        "micro": 1e-6,
        "milli": 1e-3,
        "dozen": 12.0,
        "hundred": 1e2,
        "k thousand thousands mille mila tausend tsd 千 천": 1e3,
        "万 萬 만": 1e4,
        "lakh lakhs lac lacs": 1e5,
        "million millions mln mn mio millon millones millionen milione milioni milhao milhoes": 1e6,
        "crore crores cr": 1e7,
        "亿 億 억": 1e8,
        "billion billions bn bln bil mrd milliard milliards milliarde milliarden": 1e9,
        "trillion trillions tn": 1e12,
    }
)
CURRENCIES = by_word(
    {
        "$ usd dollar dollars dolares": "$",
        "€ eur euro euros": "€",
        "£ gbp": "£",
        "¥ jpy yen 円": "¥",
        "₹ inr rs rupees": "₹",
    }
) | {code: code for code in "chf kr sek nok dkk zl pln czk ₽ руб rp cad aud cny 元 ₩ 원".split()}

TIMES = frozenset(
    "times time x veces vez fois mal volte volta vezes keer gang ganger gange razy kez kere kali "
    "раз раза 次 回 번 회".split()
)
EVERY = frozenset(
    "every each per cada chaque tous toutes todos todas ogni tutti jeden jede jedes alle elke "
    "iedere varje hver co каждый каждую каждые her setiap".split()
)
PER = EVERY | frozenset("a an / por al alla all ao par pro im am w на в om i".split())
# These may stand between "times" and its period: "once in the week", "una vez a la semana".
ARTICLES = frozenset(
    "in the during last past of to la las los les le os as il i na no der '".split()
)
# These may join the ends of a range.
RANGE_WORDS = frozenset(
    "- ~ 〜 to thru through till until and or but & a al à ao e y o ou et bis und oder tot en "
    "til og och do i ile до и или 至 到 から".split()
)
# These leave a quantity what it is.
FILLER = RANGE_WORDS | frozenset(
    ", . : ; = ( ) [ ] an the of than thn between from about around approx approximately roughly "
    "exactly just only in all at least equal age ages aged old often time times x circa ca "
    "inclusive including incl anytime de del da di d entre tra fra que als von zwischen van "
    "tussen dan fran mellan mellom enn od niz от чем em alt etwa environ unos cerca ' veces vez "
    "fois mal volte volta vezes keer раз раза 次 回 번 회".split()
)
AGO = frozenset("ago hace ha vor geleden назад 前".split())
LAST = frozenset("last past previous".split())  # these look back only from before a number

# Each pattern becomes one sign. Negated forms come first, since they contain the others.
_LESS = r"less|fewer|lower|smaller|shorter|younger|earlier|below|under"
_MORE = r"more|greater|higher|larger|bigger|longer|older|later|above|over"
_OR = r"\b(?:ou|o|y|e|et|oder|und|of|en|eller|og|och|lub|i|или|и|ve|veya|atau|tai|a|nebo)"
_FOREIGN_LESS = (
    r"menos|menor(?:es)?|moins|weniger|junger|meno|minder|jonger|mindre|yngre|mniej|менее|меньше|"
    r"младше|kurang|vahemman|mene|inferior|inferieure?|inferiore"
)
_FOREIGN_MORE = (
    r"mas|mais|mayor(?:es)?|maior|plus|mehr|alter|piu|oltre|meer|ouder|mer|mere|fler|flere|aldre|"
    r"eldre|wiecej|более|больше|старше|выше|lebih|enemman|vice|uzeri|superior|superieure?|superiore"
)
_NUMBER_NEXT = r"(?= ?(?:r?[$€£] ?)?−?\d)"
BOUNDS = [
    (re.compile(pattern), f" {sign} ")
    for pattern, sign in (
        (rf"\b(?:no|not) (?:{_MORE})\b(?: than)?|(?:\b(?:{_LESS})(?: than)?|<) or equal to", "≤"),
        (rf"\b(?:no|not) (?:{_LESS})\b(?: than)?|(?:\b(?:{_MORE})(?: than)?|>) or equal to", "≥"),
        (rf"(?:\bor|\band|&) ?(?:{_LESS}|before)\b(?! ?than| ?\W?\d)", "≤"),
        (rf"(?:\bor|\band|&) ?(?:{_MORE}|after|up(?:wards?)?)\b(?! ?to| ?than| ?\W?\d)", "≥"),
        (rf"{_OR} (?:{_FOREIGN_LESS})\b(?! (?:de|di|als|dan) )", "≤"),
        (rf"{_OR} (?:{_FOREIGN_MORE})\b(?! (?:de|di|als|dan) )", "≥"),
        (rf"\b(?:{_FOREIGN_LESS}) (?:ou?|oder) (?:igual|egale?|uguale|gleich)\b", "≤"),
        (rf"\b(?:{_FOREIGN_MORE}) (?:ou?|oder) (?:igual|egale?|uguale|gleich)\b", "≥"),
        (r"<=|=<|\b(?:at most|up ?to|within|hasta|jusqu'a|fino a|bis zu|hochstens)\b", "≤"),
        (rf"(?:\b(?:max|maximum|lte|le|ate)|^(?:bis|tot|do|до|until)){_NUMBER_NEXT}", "≤"),
        (r"以下|以内|이하|\bmax$", "≤"),
        (r">=|=>|\b(?:at least|onwards?|since|au moins|al menos|pelo menos|almeno)\b", "≥"),
        (rf"\b(?:minimum|gte|ge|ab|vanaf|mindestens|a partir de|desde){_NUMBER_NEXT}", "≥"),
        (rf"^min{_NUMBER_NEXT}|\b(?:{_FOREIGN_MORE})$|\+(?!\d)|以上|이상", "≥"),
        (rf"\b(?:{_LESS}|{_FOREIGN_LESS}|lt|before|pre|prior to|almost|nearly|nrly)\b", "<"),
        (r"\b(?:unter|onder|ponizej|abaixo|sotto|antes|avant|casi|quase|presque|quasi)\b", "<"),
        (r"\bfast(?= jede| tag)|未満|不到|少于|不足|미만", "<"),
        (rf"\b(?:{_MORE}|{_FOREIGN_MORE}|gt|after|post|beyond|exceeds?|uber|ueber)\b", ">"),
        (
            r"\b(?:acima|boven|powyzej|ponad|yli|свыше|despues|depois|apos|apres)\b|超过|超|초과",
            ">",
        ),
    )
]
NEVERS = frozenset("never nunca jamais nie niemals mai nooit aldrig aldri nigdy никогда".split())
NOTHINGS = NEVERS | frozenset(
    "none no not nothing nil nobody free without don't didn't haven't zero ninguno ninguna ningun "
    "nada sin aucun aucune sans pas non kein keine keins nein ohne nessuno nessuna nessun nao "
    "nenhum nenhuma sem geen nee ingen inga brak нет hic tidak 从不 没有 无 なし 없음".split()
)
YESES = frozenset("yes sim si ja oui tak да".split())  # as in "No", "Yes, one", "Yes, two"
