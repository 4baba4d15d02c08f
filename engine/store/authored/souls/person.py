"""What a soul's prose plainly says of its own resident: their age, their schooling, their pronouns and their kin."""

import re
from collections.abc import Iterator
from functools import cached_property

from engine.state.grammar.pronouns import HE, SHE, Pronouns, pronouns_in
from engine.state.people.family import Relation
from engine.state.people.soul import ADULT_AGE
from engine.text import sentences_as_typed

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {word: value for value, word in enumerate(_UNITS)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
NUMBER = rf"\b(\d{{1,3}}|(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_UNITS[1:10])}))?|{'|'.join(_UNITS[2:])})\b"

KIN: dict[Relation, str] = {
    "spouse": "wife|husband|spouse",
    "partner": "girlfriend|boyfriend|fiancée?|fiancee?",
    "parent": "mother|father|mum|mom|dad|parent",
    "child": "daughter|son|child|children|kid",
    "sibling": "sister|brother|sibling|twin",
}
_MEN = """man|boy|lad|guy|gentleman|schoolboy|widower|bachelor|father|dad|grandfather|grandpa|husband|son|brother|uncle
|nephew|grandson|boyfriend|fisherman|postman|policeman|businessman|salesman|headmaster|postmaster|monk|king|prince"""
_WOMEN = """woman|girl|lass|lady|schoolgirl|widow|spinster|mother|mum|mom|grandmother|granny|wife|housewife|daughter
|sister|aunt|aunty|auntie|niece|granddaughter|girlfriend|landlady|waitress|actress|seamstress|businesswoman
|policewoman|headmistress|postmistress|nun|queen|princess"""
_SOMEBODY = "|".join(
    (_MEN, _WOMEN, *KIN.values(), "baby|toddler|teenager|teen|pupil|student|friend|grandchildren|dog|cat|person")
).replace("\n", "")
_LINK = r"(?:of|to|with|for|at|in|on|by|from|who|whose|that|which|than|like|as|about|after|when|since|not|no|never)"
_HEDGE = r"(?:(?:only|just|still|now|nearly|almost|barely|about|around|already|also|aged?|turning|turned|both)\s+)*"
# The words before a noun that leave it a description of the subject: "a shy", "Hamish's elder".
_MODIFIERS = rf"(?:(?!(?:{_LINK}|your|my|his|her|their|have|has|had|is|are|was|were|you)\b)[\w'’-]+\s+){{0,5}}?"
_YEARS = r"(?:[- ]?(?:(?:years?|yrs?)(?:[- ]old| of age)?|y/?o|y\.o|saal(?: k[aie])?))"
_AGES = (
    rf"{_HEDGE}{NUMBER}(?:{_YEARS}(?: (?:now|today|this year))?)?$",
    rf"{_MODIFIERS}{NUMBER}[- ]?(?:(?:years?|yrs?)[- ]old|y/?o)(?![\w'’])",
    rf"{_MODIFIERS}(?:girl|boy|lad|lass|man|woman|child|teenager|pupil|schoolgirl|schoolboy|widow|widower|bachelor)"
    rf" of {_HEDGE}{NUMBER}(?:$| years| who| with| from| in| at)",
    rf"{_MODIFIERS}aged? {NUMBER}",
)
_OPENING = r"(?:^|[.!?,।] |[。，])"
"""Where a clause begins. After a colon or a quotation mark, the "I" may be somebody else's."""
_AGE_LINES = (
    rf"(?:^|[\[{{;|+,.)] ?)[-*_• ]{{0,8}}age[*_ ]*[:=(][*_\" ]*{NUMBER}",
    rf"(?:^|[.!?] )you(?: have|['’]ve)? (?:only )?just turned {NUMBER}",
    rf"{_OPENING}(?:тебе|мне|вам) (\d{{1,3}}) (?:лет|год)",
    rf"{_OPENING}(?:tienes|tengo|tens|tenho|hai|ho|tu as|j['’]ai|vous avez) (\d{{1,3}}) (?:años|anos|anni|ans)\b",
    rf"{_OPENING}(?:du bist|ich bin) (\d{{1,3}}) jahre",
    rf"{_OPENING}(?:तुम्हारी|मेरी|आपकी) उम्र (\d{{1,3}})",
    rf"{_OPENING}[你我](?:今年)?(\d{{1,3}})[岁歲]",
)
_SCHOOL = r"(?:(?:primary|elementary|middle|junior|high|secondary)[- ])"
_PUPILS = (
    rf"{_MODIFIERS}(?:school[- ]?(?:girl|boy|child|kid)|teenager|teen|toddler|high[- ]schooler|\w+[- ]grader)"
    rf"(?:$| {_LINK}\b)",
    rf"{_MODIFIERS}pupil(?:$| (?!of\b){_LINK}\b)",
    rf"{_MODIFIERS}(?:school|(?:class|year|grade) \d\d?|\w+[- ]grade) student(?!['’s])",
    rf"{_MODIFIERS}student (?:at|in) (?:[\w'’-]+ ){{0,3}}(?<!law )(?<!art )(?<!music )(?<!medical )school",
    r"(?:a|an) (?:\w+ ){0,2}?(?:(?:little|small|teenage) (?:girl|boy)|(?<!only )child|kid|minor)(?:$| who\b| in\b)",
    rf"{_HEDGE}(?:(?:at|in) {_SCHOOL}?school|in (?:class|year|grade) {NUMBER}|in (?:the )?\w+ (?:grade|form))"
    r"(?:$| at )",
)
_GOES_TO_SCHOOL = rf"(?:you |i )?(?:still )?(?:go(?:es)? to|attends?) {_SCHOOL}?school(?:$| at | in | every )"
# After "father of" or "you have two sons", a bare number is another's.
_TURNS_TO_ANOTHER = re.compile(
    rf"\b(?:(?:{_SOMEBODY}|married|engaged)s? (?:of|to)"
    rf"|(?:have|has|with|raising|your|my|his|her)\b.{{0,40}}\b(?:{_SOMEBODY})s?)\b"
    r"|\bwith (?-i:[A-Z])",
    re.IGNORECASE,
)
_NAMES = r"((?-i:[A-Z])[\w-]+(?:(?: and | |, (?=[\w-]+ and))(?-i:[A-Z])[\w-]+)*)"
_MOST_READ = 6000
"""Characters. Who somebody is comes near the top."""


def number(words: str) -> int:
    return int(words) if words.isdigit() else sum(_VALUES[word] for word in re.split("[- ]", words.casefold()))


class Person:
    def __init__(self, name: str, prose: str) -> None:
        self._name = name
        self._text = prose
        lines = re.sub(r"[*_]|^[ \t]*(?:#+|[-•>])", "", prose[:_MOST_READ], flags=re.MULTILINE)
        # A pronoun opens a new statement even after "St." or "Rs.", so that no age is missed there.
        passages = re.split(r"\n\s*\n|\n(?=\s|(?:You|She|He|I)\b)|(?<=\.)\s(?=(?i:you|she|he|i)\b)", lines)
        sentences = (one for passage in passages for one in sentences_as_typed(passage, eagerly=True))
        self._sentences = [words for one in sentences if (words := " ".join(one.split()).rstrip(".!?"))]
        addressed = (at for at, sentence in enumerate(self._sentences) if re.match(r"(?:You|Your|I|My)\b", sentence))
        self._addressed_from = next(addressed, len(self._sentences))
        """Once a soul has said "you" or "I", a "she" is somebody else."""

    @cached_property
    def age(self) -> int | None:
        """None also where the prose gives both a child's age and an adult's, since one of them is somebody else's."""
        found = [
            *(age for pattern in _AGE_LINES for age in re.finditer(pattern, self._text, re.IGNORECASE | re.MULTILINE)),
            *(re.match(pattern, phrase, re.IGNORECASE) for phrase in self._descriptions for pattern in _AGES),
        ]
        ages = [number(age[1]) for age in found if age]
        return ages[0] if len({age < ADULT_AGE for age in ages}) == 1 else None

    @property
    def is_pupil(self) -> bool:
        if any(re.match(_GOES_TO_SCHOOL, phrase, re.IGNORECASE) for phrase in (*self._descriptions, *self._sentences)):
            return True
        return any(re.match(pattern, phrase, re.IGNORECASE) for pattern in _PUPILS for phrase in self._descriptions)

    @property
    def is_retired(self) -> bool:
        pattern = rf"{_MODIFIERS}(?:retired|pensioner|retiree)\b"
        return any(re.match(pattern, phrase, re.IGNORECASE) for phrase in self._descriptions)

    @property
    def callings(self) -> tuple[str, ...]:
        names = "|".join(map(re.escape, (self._name, *self._name.split())))
        who = rf"(?:^|[,;] |\band )(?:(?:you|i|she|he|{names}) )?(?:(?:now|also|still) )?"
        employed = r"(?:work|teach|cook|serve)(?:e?s)? (?:\w+ )?(?:at|in|as|for|behind)"
        does = rf"(?:{employed}|(?:run|own|keep|manage)s? (?:the|an?))"
        ends = r"(?=[,;:]| (?:and|but|with|that|which|where|near|opposite|next|beside|by|on|across|since|for)\b|$)"
        own = [it for it in self._sentences if re.match(rf"(?:You|I|She|He|{names})\b(?!['’]s)", it)]
        deeds = [found[1] for it in own if (found := re.search(rf"{who}({does} .+?){ends}", it, re.IGNORECASE))]
        others = rf"['’]s (?:\w+ )?(?:{_SOMEBODY})|\b(?:former|ex|once|would|not|never|(?:{_SOMEBODY}) of)\b"
        titles = [re.split(r" (?:who|with|from|that)\b", phrase)[0] for phrase in self._descriptions]
        titles = [it for it in titles if re.match(r"(?:an?|the) ", it, re.IGNORECASE) and not re.search(others, it)]
        return (*deeds, *titles)

    @property
    def pronouns(self) -> Pronouns | None:
        stated = (
            r"\b((?:he|she|they)/(?:him|her|them|he|she|they))\b|^\W{0,8}(?:gender|sex|pronouns)[*_ ]*[:=(](.{1,30})"
        )
        if found := re.search(stated, self._text, re.IGNORECASE | re.MULTILINE):
            return pronouns_in(found[1] or found[2])
        if title := re.match(r"(Mr|Sir|Lord|Uncle|Father)\b|(?:Mrs|Ms|Miss|Lady|Aunt|Aunty|Auntie)\b", self._name):
            return HE if title[1] else SHE
        for phrase in self._descriptions:
            for pronouns, nouns in ((HE, _MEN), (SHE, _WOMEN)):
                pattern = rf"{_MODIFIERS}(?-i:{''.join(nouns.split())})(?:$| {_LINK}\b)"
                if re.match(pattern, phrase, re.IGNORECASE):
                    return pronouns
        return self._first_pronoun()

    def kin(self) -> Iterator[tuple[Relation, str]]:
        """Each name that it gives to a relative, with what that one is to the resident."""
        opposite: dict[Relation, Relation] = {"parent": "child", "child": "parent"}
        for relation, nouns in KIN.items():
            noun = rf"(?:(?:elder|older|younger|little|big|only|eldest|youngest) )?(?:{nouns})s?\b(?!['’-])"
            theirs = (
                rf"{_NAMES}(?:, \d+,)? (?:is|are) (?:your|my) {noun}",
                rf"\b(?:your|my) {noun},? (?:is )?{_NAMES}",
            )
            own = (rf"(?:are )?{_NAMES}['’]s {noun}", rf"(?:are )?(?:the )?{noun} of {_NAMES}")
            for sentence in self._sentences:
                for found in (found for pattern in theirs for found in re.finditer(pattern, sentence, re.IGNORECASE)):
                    yield from ((relation, name) for name in re.split(", | and ", found[1]))
            for phrase in self._descriptions:
                for found in filter(None, (re.match(pattern, phrase, re.IGNORECASE) for pattern in own)):
                    yield opposite.get(relation, relation), found[1]
        for sentence in self._sentences:
            if married := re.match(
                rf"(?:You|I)(?: are|['’]re| am|['’]m| have been) (?:\w+ )?married to {_NAMES}", sentence
            ):
                yield "spouse", married[1]

    @cached_property
    def _descriptions(self) -> list[str]:
        """The phrases that describe the resident: of "You are Asha, 27, a baker", "Asha", "27" and "a baker"."""
        name = "|".join(map(re.escape, (self._name, *self._name.split())))
        own_name = rf"(?:(?:This is|Meet) )?(?:{name})(?: (?-i:[A-Z])[\w'’-]+)*"
        subjects = [r"you(?: are|['’]re)", r"i(?: am|['’]m)", r"(?:your|my) name is", rf"{own_name}(?: is\b|(?=,| \())"]
        own = re.compile(rf"(?:{'|'.join(subjects)})\s*", re.IGNORECASE)
        own_or_third = re.compile(rf"{own.pattern}|(?:(?:she|he)(?: is|['’]s)|they are)\s*", re.IGNORECASE)
        # Whole sentences such as "Fifteen." and "A 15-year-old with a temper."
        fragment = re.compile(
            rf"(?:an? (?:\w+ )?|aged? )?{NUMBER}(?:$|,|{_YEARS})(?!.*\b(?:your?|ago)\b)", re.IGNORECASE
        )
        phrases, is_about_another = [], False
        for position, sentence in enumerate(self._sentences):
            subject = own_or_third if position < self._addressed_from and not is_about_another else own
            is_about_another = bool(_TURNS_TO_ANOTHER.search(sentence)) or (
                is_about_another and not own.match(sentence)
            )
            if not (found := subject.match(sentence)) and not (position < 3 and fragment.match(sentence)):
                continue
            for phrase in re.split(r"\s*(?:[,;:()—–]| - | and | but )\s*", sentence[found.end() if found else 0 :]):
                phrases.append((subject.sub("", phrase, 1) if subject.match(phrase) else phrase).removeprefix("and "))
                if _TURNS_TO_ANOTHER.search(phrase):
                    break
        return phrases

    def _first_pronoun(self) -> Pronouns | None:
        """One that can stand for nobody else: "Asha hides her debts", or "She mends clocks" with no "you" about."""
        name = "|".join(map(re.escape, (self._name, *self._name.split())))
        own = r"(?:(he|his|himself)|she|herself|her(?= (?!\b(?:a|an|the|and|to|in|for)\b)\w))\b"
        between = rf"(?:(?!(?:{_SOMEBODY}|someone|somebody|neighbour|landlord|boss)s?\b)[a-z0-9][\w'’,-]* )*?"
        for position, sentence in enumerate(self._sentences):
            found = re.match(rf"(?:{name}),? {between}{own}", sentence)
            if (
                found := found
                or (position < self._addressed_from and re.match(r"(?:(He|His)|She|Her)\b", sentence))
                or None
            ):
                return HE if found[1] else SHE
        return None
