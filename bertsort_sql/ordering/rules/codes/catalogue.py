"""Standard codes whose order is a convention, which no reading of the letters would find."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bertsort_sql.ordering.rules.numbered_names import IDENTIFIERS
from bertsort_sql.ordering.rules.reading import AMBIGUOUS, CLEAR, Reading, by_keys, has_ties
from bertsort_sql.ordering.rules.word_lists import places


def _signed(grades: str) -> str:
    return " ".join(f"{grade}- {grade} {grade}+" for grade in grades.split())


# Least or worst first. A slash joins two ways to write one code. Of two that fit, the first wins.
_CATALOGUE = {
    "flags": "false/no/off true/yes/on",
    "low to high": "vl l m h vh",
    "sizes in Spanish": "xxch xch/ech ch m g xg/eg xxg/eeg xxxg",
    "sizes in Portuguese": "pp p m g gg xg/eg xgg/egg",
    "sizes in French": "ttp tp p m g tg ttg",
    "poor to excellent": "vp p f g vg e/ex",
    "school grades": _signed("f e d c b a") + " a*/a++ a+++",
    "credit ratings": "d sd/rd c cc " + _signed("ccc b bb bbb a aa") + " aaa",
    "Moody's ratings": "c ca "
    + " ".join(f"{g}3 {g}2/{g} {g}1" for g in ("caa", "b", "ba", "baa", "a", "aa"))
    + " aaa",
    "pencil hardness": "9b 8b 7b 6b 5b 4b 3b 2b b hb f h 2h 3h 4h 5h 6h 7h 8h 9h",
    "gem clarity": "i3 i2 i1 si2 si1 vs2 vs1 vvs2 vvs1 if fl",
    "coin and record condition": "p/pr/po fr ag g g+ vg vg+ f vf ef/xf/ex au nm unc/ms/m",
    "log levels": "trace verbose debug info/information notice warn/warning err/error "
    "crit/critical alert fatal/emerg/emergency panic",
    "dynamics": "ppp pp p mp mf f ff fff",
    "screen resolutions": "sd hd fhd qhd/2k uhd/4k 8k",
    "agreement": "sd d n/u a sa",
    "class years": "fr so jr sr gr",
    "British degree classes": "3rd/third 2:2/2.2 2:1/2.1 1st/first",
    "army ranks": "pvt pv2 pfc spc cpl sgt ssg sfc msg 1sg sgm csm 2lt 1lt cpt/capt maj ltc col "
    "bg mg ltg gen",
    "chess titles": "cm fm im gm",
    "tournament rounds": "r128 r64 r32 r16 qf sf f w",
    "playing cards": "2 3 4 5 6 7 8 9 10/t j/jack q/queen k/king a/ace",
    "film ratings": "g pg pg-13/pg13 r nc-17/nc17",
    "television ratings": "tv-y tv-y7 tv-g tv-pg tv-14 tv-ma",
    "game ratings": "ec e e10+/e10 t m ao",
    "cup sizes": "aa a b c d dd ddd",
    "battery sizes": "aaaa aaa aa c d",
    "brandy ages": "vs vsop xo xxo",
    "extinction risk": "lc nt vu en cr ew ex",
    "tumour response": "pd sd pr vgpr cr",
    "antibiotic resistance": "s i r",
    "tropical storms": "td ts h1 h2 h3 h4 h5",
    "cloud cover": "skc/clr few sct bkn ovc",
    "flight conditions": "lifr ifr mvfr vfr",
    "radio bands": "elf vlf lf mf hf vhf uhf shf ehf",
    "mobile networks": "2g 3g 4g/lte 5g",
    "deployment stages": "local dev test qa uat stg/staging preprod prod/prd",
    "units of data": "b kb/kib mb/mib gb/gib tb/tib pb/pib",
    "units of length": "nm um mm cm m km",
    "units of mass": "ng ug/mcg mg g kg t",
    "units of time": "ns us ms s/sec min h/hr d",
}
_SCALES = [places(codes) for codes in _CATALOGUE.values()]
_LONGEST_STEP = 8


def read_catalogue(codes: list[str], wording: set[str]) -> Iterator[Reading]:
    """A reading for each list that holds some of the folded codes, and all the short ones."""
    if all(re.fullmatch(r"[a-z]\d", code) for code in codes):
        return  # a grid: "A1", "A2", "B1"
    short = {code for code in codes if len(code) < 4}
    may_be_names = wording & IDENTIFIERS or set(codes) <= {"a+", "a-", "b+", "b-"}  # blood groups
    for scale in _SCALES:
        keys = {i: scale[code] for i, code in enumerate(codes) if code in scale}
        if len(keys) < 2 or has_ties(keys) or not short <= scale.keys():
            continue
        # Two short codes meet in some list by chance: "M" and "F", or the states "SD" and "PR".
        longest = max(len(codes[i]) for i in keys)
        has_letters = any(re.match(r"[a-z]|\d+[a-z:]", codes[i]) for i in keys)
        if has_letters and (len(keys) > 2 or longest > 1):
            # Codes from a long scale's two ends, and none between, may well be something else.
            gap = max(b - a for a, b in pairwise(sorted(keys.values())))
            leaps = gap > max(_LONGEST_STEP, max(scale.values()) / 2)
            is_clear = (len(keys) > 2 or longest > 2) and not (may_be_names or leaps)
            yield by_keys(keys, "code", CLEAR if is_clear else AMBIGUOUS)
