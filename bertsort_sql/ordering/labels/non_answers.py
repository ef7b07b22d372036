"""Values that plainly say "there is no answer here". The model judges the less plain ones."""

import re
from collections.abc import Sequence

from bertsort_sql.ordering.labels.patterns import CAMEL_BREAK
from bertsort_sql.ordering.rules.folding import fold

is_formula_error = re.compile(r"#N/A|#[A-Z][A-Z/_0]+[!?]").fullmatch  # of a spreadsheet
_ASKED = r"(?:answer|say|tell|respond|disclose|state|specify|comment|share)"
_PLAIN = re.compile(
    "|".join(
        (
            r"n ?a|nan|undefined|blank|empty string|d ?k|idk|unk|dk ?na|iap|tbd",
            r"(?:i )?(?:really )?(?:do ?n ?o?t|did ?n ?o?t) (?:know|remember|recall)",
            r"(?:i )?(?:can ?n?o?t|could ?n ?o?t|unable to) "
            r"(?:say|choose|decide|tell|remember|recall|judge|answer|determine|assess|rate)",
            rf"(?:i |id |i would )?(?:prefers?|rather|choose|would rather) not (?:to )?{_ASKED}",
            rf"(?:i )?(?:do ?n ?o?t|did ?n ?o?t) (?:(?:want|wish) to )?{_ASKED}",
            rf"(?:refused?|declined?) to {_ASKED}|refusal|(?:does ?n ?o?t|did ?n ?o?t) apply",
            r"no (?:answer|response|reply|data|comment|information|info|value|record)(?: given)?",
            r"not (?:applicable|answered|asked|stated|specified|reported|recorded|given|provided|"
            r"disclosed|ascertained|collected|measured|determined|assessed|classified|set|"
            r"in universe)",
            r"un(?:answered|specified|reported|recorded|disclosed|measured|determined|"
            r"codeable|codable)|inapplicable|non ?response|skipped|missing (?:data|value)",
            r"others?(?: please)?(?: specify)?|none of (?:these|the above)|something else",
            # Spanish, Portuguese, Italian and French
            r"ns n[cr]|nr|no (?:sabe|se|lo se|contesta|responde|aplica|procede)",
            r"sin (?:datos|respuesta)",
            r"desconocid[oa]|otr[oa]s?|nao (?:sabe|sei|respondeu|se aplica|informado)|outr[oa]s?",
            r"non (?:so|sa|risponde|applicabile)|altro|sconosciuto|desconhecido",
            r"nsp|nspp|(?:je )?ne sai[st] pas|ne se prononce pas|sans (?:reponse|objet|opinion)",
            r"non (?:reponse|renseigne|concerne|applicable)|inconnue?|autres?|refus|manquant",
            # German, Dutch, Swedish, Polish, Russian, Greek and Turkish
            r"(?:ich )?weiss (?:es )?nicht|keine (?:angabe|antwort)|k a|unbekannt|sonstiges?",
            r"weet (?:ik )?niet|geen antwoord|nvt|n v t|onbekend|vet (?:ej|inte)|nie wiem",
            r"не знаю|затрудняюсь ответить|нет (?:ответа|данных)|другое|неизвестно|brak danych",
            r"δεν ξέρω|δεν γνωρίζω|δεν απαντώ|bilmiyorum|cevap yok",
            # Chinese, Japanese and Korean
            r"不知道|不清楚|不适用|未知|其他|其它|拒绝回答|わからない|分からない|無回答|不明|その他",
            r"모름|잘 모름|무응답|기타|해당 ?없음",
        )
    )
)
# The method 'paper' keeps its answers, so what is learnt later goes here.
_FURTHER = re.compile(
    "|".join(
        (
            r"(?:does ?n ?o?t|do not) know(?: the answer)?|(?:i have )?no idea|dk ?(?:rf|ref|ns)",
            r"one size(?: fits (?:all|most))?|osfa|free size|tall?[ae] uni(?:ca|que)",
            r"inap|niu|(?:valid|legitimate|logical) skip|(?:system|user) missing|sysmis",
            r"not (?:listed|interviewed|administered|reached|coded|entered|selected|obtained)",
            r"(?:no|missing|insufficient|invalid) (?:interview|answer|response|entry|information)",
            r"(?:data|value|answer|information) (?:missing|not available|unavailable|withheld)",
            r"(?:invalid|multiple) (?:answers?|responses?)|implausible value|out of range",
            r"(?:would )?(?:prefer|rather) not to|declined? to self identify|undisclosed",
            r"(?:do ?n ?o?t|did ?n ?o?t) understand(?: the)? question|hard to say",
            r"no sabe no (?:contesta|responde)|no (?:consta|recuerda|informado|especificado)",
            r"sem (?:resposta|informacao|declaracao)|ignorado|nao declarado|em branco",
            r"trifft nicht zu|(?:angabe )?verweigert|nicht (?:erhoben|zutreffend|gefragt)",
            r"(?:je )?(?:ne souhaite|prefere ne) pas repondre|non (?:declare|indicato|dichiarato)",
            r"wil (?:ik )?niet zeggen|niet van toepassing|ved ikke|vet ikke|en osaa sanoa",
            r"trudno powiedziec|odmowa(?: odpowiedzi)?|nie dotyczy|отказ(?: от ответа)?",
        )
    )
)
# These are steps on a scale whose other values use the same idea: "not sure", "quite sure".
_UNLESS_ECHOED = {
    re.compile(phrase): re.compile(echo)
    for phrase, echo in (
        (r"(?:i am |im )?(?:not sure|unsure)", r"sure|certain|confident"),
        (r"(?:.+ )?(?:unknown|not known)|unknown \w+", r"\bknown|famous|\bfam[ei]"),
        (r".+ (?:unspecified|not specified)", r"\bspecifi"),
        (r".+ not (?:stated|reported|recorded)", r"stated|reported|recorded"),
        (r"unclassified", r"secret|confidential"),
        (r"null", r"\b(?:eins|zwei|drei)\b"),
        (r"no opinion", r"opinion"),
        (r"missing", r"missing|present|intact|complete"),
        (r"refused|declined", r"accept|approv|increas|improv|grew|stable"),
        (r"not available|unavailable", r"availab|stock"),
        (r"not rated|unrated", r"\brated"),
    )
}
_NEGATED = re.compile(r"[\w. ]*?\b(?:no|not|nicht) (\w+)")


def find_non_answers(labels: Sequence[str], method: str = "auto") -> set[int]:
    always = [_PLAIN] if method == "paper" else [_PLAIN, _FURTHER]
    texts = [fold(label) for label in labels]
    echoes = {
        phrase: {i for i, text in enumerate(texts) if echo.search(text)}
        for phrase, echo in _UNLESS_ECHOED.items()
    }
    dashes_are_steps = any(set(label) == {"+"} for label in labels)  # "-", "+", "++"
    found = set()
    for i, label in enumerate(labels):
        phrases = always + [phrase for phrase, echoed_in in echoes.items() if echoed_in <= {i}]
        is_blank = not label.strip("?._–—… ") or (set(label) == {"-"} and not dashes_are_steps)
        if is_blank or _says_no_answer(label, phrases):
            found.add(i)
    # Among codes of countries or elements, "NA" and "DK" are two more.
    codes = {i for i, text in enumerate(texts) if re.fullmatch("[a-z]{2}", text)}
    if len(codes) == len(labels) > 2 or len(codes) > max(4, len(labels) / 2):
        found -= codes
    if method == "paper":
        return found
    found |= {i for i, label in enumerate(labels) if is_formula_error(label.upper())}
    return found - _bottom_steps(found, texts)


def _bottom_steps(found: set[int], texts: list[str]) -> set[int]:
    """As "does not apply" may be, beside "partly applies" and "fully applies"."""
    answers = [text for i, text in enumerate(texts) if i not in found]
    stems = {i: negated[1][:4] for i in found if (negated := _NEGATED.fullmatch(texts[i]))}
    uses = {s: sum(bool(re.search(rf"\b{s}", a)) for a in answers) for s in {*stems.values()}}
    return {i for i, stem in stems.items() if uses[stem] > 1}


def _says_no_answer(label: str, phrases: list[re.Pattern[str]]) -> bool:
    def is_listed(text: str) -> bool:
        words = " ".join(re.sub(r"[\W_]", " ", re.sub(r"['`´]", "", text)).split())
        return any(phrase.fullmatch(words) for phrase in phrases)

    text = fold(re.sub(CAMEL_BREAK, " ", label))
    # Survey files add a code before the words, and a remark such as "(volunteered)" after them.
    text = re.sub(r"^\(?-?\d+\)?[ .:=-]+(?=[^\W\d]{2})|(?<=\w) ?[(\[].*", "", text)
    parts = [part for part in re.split(r"[/,;]| or | - ", text) if part.strip()]
    # "Don't know / refused" is a non-answer. "Neutral / don't know" may be the middle of a scale.
    return is_listed(text) or (len(parts) > 1 and all(map(is_listed, parts)))
