"""What a row's label says: a result, some hands, a Play size, a suit."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from feltmath.documents.cells import Cell, tidy
from feltmath.documents.numerals import is_blank
from feltmath.errors import RuleError
from feltmath.model.cards import SUITS
from feltmath.model.conditions import FOLD, LOSE, NO_QUALIFY, TIE, WIN
from feltmath.model.deal import View
from feltmath.model.phrases import HandRange, Phrase, read_phrase, whole_category
from feltmath.model.rankings import CATEGORY_NAMES, CATEGORY_WORDS, RANKINGS, Ranking, words_in
from feltmath.model.schedules import UNRANKED

MAX_WORDS = 18
MAX_WORDS_IN_A_PHRASE = 8
MIN_LETTERS_IN_A_PHRASE = 3
MAX_PARTS = 40
AND_BELOW, BELOW, AND_ABOVE = "and below", "below", "and above"
SIZE = re.compile(
    r"(\d{1,9}(?:\.\d{1,9}|/[1-9]\d{0,9})?) ?(?:[x\u00d7]|bets?|units?)(?![a-z])"
    r"|\b(?:raise|play|bet|x) ?(\d{1,9}(?:\.\d{1,9})?)\b(?![ -]?card)"
)

# Tried in order, on a label's words joined by spaces.
_RESULTS = (
    (
        r"\b(not|no|non|t|doesnt|didnt|cannot|fails?|failed)\b.*\b(qualif|open)|\b(un|non)qualif|\b(dnq|nq)\b",
        NO_QUALIFY,
    ),
    (r"\b(fold|forfeit|surrender)", FOLD),
    (r"\b(push|ties?\b|tied|draw|stand ?off)", TIE),
    (r"\b(dealer|house|bank) (loses|lost|beaten)", WIN),
    (r"\b(dealer|house|bank) (\w+ and )?(wins?|won|beats)", LOSE),
    (r"\b(no|non) (win|pay|prize|award)|\b(los[est]|losing|nothing|miss|beaten)", LOSE),
    (r"\b(wins?|won|winn\w+|beats)\b", WIN),
)
_LABEL_WORD = re.compile(
    "(royal|straight|flushe?|full|house|kind|pair|trip|quad|high|card|ace|king|queen|spade|heart|diamond|club|sf"
    "|win|won|winner|lose|loser|los|lost|losing|push|tie|fold|forfeit|folding|qualify|qualifie|nothing|dnq"
    "|staked|dealer|player|hand|play|raise|x|doe|doesn|no|not|all|other|or|less|better|more|of|a|with|by|in|t)s?"
)
# A label with any other word in it is not known, for that word could change its meaning.
_KNOWN_WORDS = re.compile(
    r"\d+|(royal|mini|straight|str|flushe?|full|house|kind|oak|pair|trip|quad|high|hi|card|sf|run|suited"
    r"|ace|king|queen|jack|ten|nine|eight|seven|sixe?|five|four|three|two|deuce|[akqjt]{1,5}|spade|heart|diamond|club"
    r"|win|won|winner|winning|beat|beaten|lose|loser|losse?|lost|losing|miss|misse|push|pushe|tie|tied|draw|standoff"
    r"|fold|folded|folding|forfeit|forfeited|surrender|(un|non)?qualif(y|ie|ied|ying|ier)|open|dnq|nq|fail|failed"
    r"|dealer|player|bank|hand|play|raise|bet|stake|staked|unit|x|large|medium|small|pay|paying|prize|award"
    r"|nothing|none|no|not|non|doe|doesn|doesnt|didn|didnt|did|do|cannot|can|all|any|anything|everything|every"
    r"|other|else|rest|remaining|remainder|otherwise|less|lower|worse|fewer|below|under|shorter|than|up|better|more"
    r"|higher|above|over|longer|at|least|to|through|thru|excl|excluding|except|without|incl|including"
    r"|or|and|of|an|the|with|by|in|on|when|i|rank|natural|wild|suit|outcome|combination|way|s)s?"
)
_HIGH_CARD = r"\b(ace king( high)?|a k|ak|(ace|king|queen) high|no pair|hi card)\b"
_EXCLUDING = re.compile(
    r"[(,]? ?\b(?:non|excl(?:uding|\.)?|except|other than|without|(?<=[(,])not?|(?<=, )not?)\b[ -]?"
    r"(?!\w*\W*(?:qualif|open|win|pay|prize|award|pair))([^()]+)\)?"
)
_ASIDE = re.compile(
    r"\((?:with|incl|includ\w+|counting|see|pays?|any suit|note)\b[^()]*\)|\([^()]*\d ?(?:to|for|:) ?[1-5]\)"
)
_SUITED_A_K_Q = re.compile(r"suited a(ce)?\W*k(ing)?\W*q(ueen)?\b|\ba(ce)?\W*k(ing)?\W*q(ueen)? suited")
_RANK = r"10|[2-9tjqka]|ten|jack|queen|king|ace"
_THROUGH = r"(?:to|through|thru|-)"
ROW_NUMBER = re.compile(r"^(\(\w{1,4}\)|\d\d?[.)]|[a-z]\)) (?=\w)")  # as a regulation gives its rows
_BRACKETS = re.compile(r"\([^()]*\)")
_SIGNS = {"≤": "up to", "<=": "up to", "≥": "at least", "<": "below"} | dict(zip("♣♦♥♠", SUITS, strict=True))
_OR_LESS = r"\b(or|and) (less|lower|worse|fewer|below|under|shorter)\b|\bup to\b"
_OR_MORE = r"\b(or|and) (better|more|higher|above|over|longer|up)\b|\bat least\b"
_LESS_THAN = r"\b(less|lower|worse|fewer|shorter) than\b|\b(below|under)\b"
# Tried in order.
_REACHES = ((r"\b(less|lower|worse) than\b", BELOW), (_OR_LESS, AND_BELOW), (_OR_MORE, AND_ABOVE), (_LESS_THAN, BELOW))


@dataclass(frozen=True)
class Meaning:
    """All that a label says. What it does not say is None or False."""

    result: str | None = None
    categories: frozenset[str] | None = None
    size: Fraction | None = None
    suit: str | None = None
    rest: bool = False  # "all other"
    total: bool = False
    foreign: bool = False  # it names a hand that this ranking does not have
    versus: str | None = None  # the better hand, where the result is that the dealer does not qualify
    qualifies: bool = False  # whether it says that the dealer does
    reach: str | None = None  # AND_BELOW, BELOW or AND_ABOVE, from the hand that it names
    size_in_words: str | None = None  # "large", "medium" or "small"
    how: str | None = None  # "natural" or "wild"

    @property
    def says_something(self) -> bool:
        return bool(self.result or self.categories or self.rest or self.foreign)


@lru_cache(maxsize=4096)
def names_an_outcome(label: str, is_sure: bool = True) -> bool:
    """Says whether a label means an outcome under any ranking. With `is_sure`, it may have only a label's words."""
    if is_sure and not all(word.isdecimal() or _LABEL_WORD.fullmatch(word) for word in words_in(label)):
        return False
    meanings = (meaning_of(label, ranking) for ranking in RANKINGS.values())
    return any(meaning.says_something and not meaning.foreign for meaning in meanings)


def has_only_known_words(text: str) -> bool:
    return "?" not in text and all(map(_KNOWN_WORDS.fullmatch, words_in(text)))


def outside_brackets(label: str) -> str:
    return _BRACKETS.sub(" ", label)


def label_of(cells: Iterable[Cell]) -> str:
    """Joins a row's cells into one label, without the row's number."""
    return ROW_NUMBER.sub("", " ".join(tidy(cell) for cell in cells if not is_blank(cell)))


def alternatives_in(label: str) -> list[str]:
    """A row for one net result may list several ways to end: "fold, or lose with a straight"."""
    return re.split(r"[,;] (?:or )?(?![^(]*\))", label) if re.search(r"[,;] or |; ", label) else [label]


@lru_cache(maxsize=4096)
def meaning_of(label: str, ranking: Ranking) -> Meaning:
    """Hands that are named outside any brackets are the ones meant."""
    label = _without_asides(label)
    whole = _meaning(label, ranking)
    outside = _meaning(outside_brackets(label), ranking)
    if outside.categories and not whole.reach:
        return replace(whole, categories=outside.categories, foreign=False)
    return whole


def _without_asides(label: str) -> str:
    label = _ASIDE.sub(" ", _SUITED_A_K_Q.sub("mini royal", label.lower()))
    kept = _EXCLUDING.sub(" ", label).strip()
    return kept if kept else label


def _spelt_out(label: str) -> str:
    """Puts signs into words, and writes "straight or royal flush" in full."""
    label = re.sub(
        r"\b(straight|royal)(?:,? or | ?/ ?| and | & )(royal|straight) flush", r"\1 flush or \2 flush", label
    )
    label = re.sub(r"(?<=\w)\+", " or more ", label)
    for sign, words in _SIGNS.items():
        label = label.replace(sign, f" {words} ")
    return label


def _meaning(label: str, ranking: Ranking) -> Meaning:
    spelt = _spelt_out(label)
    size = SIZE.search(spelt)
    words = words_in(spelt.replace(size[0], " ") if size else spelt)
    if len(words) > MAX_WORDS or "?" in label:
        return Meaning()
    text = re.sub(r"\bsf\b|\bstr flush\b", "straight flush", " ".join(words))
    results = [result for pattern, result in _RESULTS if re.search(pattern, text)]
    result = results[0] if results else None
    versus = results[1] if result == NO_QUALIFY and len(results) > 1 else None
    numbers = _lengths(text, ranking) if ranking.by_length else _categories(text, ranking)
    if numbers == [] and not result and re.search(r"\bno (straight|flush|hand)", text):
        result = LOSE
    reach = next((name for pattern, name in _REACHES if re.search(pattern, text)), None)
    if numbers and reach:
        numbers = list(_reached(numbers, reach, ranking))
    in_words = re.search(r"\b(large|medium|small)\b(?! straight)", text)
    return Meaning(
        result=result,
        categories=frozenset(ranking.categories[number - 1].name for number in numbers) if numbers else None,
        size=Fraction(size[1] or size[2]) if size else None,
        suit=next((suit for suit in SUITS if suit.removesuffix("s") in text), None),
        rest=bool(re.search(r"\b(others?|else|rest|remaining|remainder|otherwise)\b", text)),
        total=bool(re.search(r"\b((sub)?totals?|sum|overall|summe|gesamt)\b|^all( hands| outcomes)?$", text)),
        foreign=numbers is None,
        reach=reach,
        size_in_words=in_words[1] if in_words else None,
        versus=versus,
        how=_how(text),
        qualifies=result != NO_QUALIFY and bool(re.search(r"\b(qualifie[sd]|opens)\b", text)),
    )


def _how(text: str) -> str | None:
    """Says whether a label is only for hands that are natural, or only for those that are wild."""
    said = set(re.findall(r"\b(natural|wild)s?\b", re.sub(r"\b\d wild(s| card)\b", "", text)))
    return said.pop() if len(said) == 1 else None


def _reached(numbers: list[int], reach: str, ranking: Ranking) -> range:
    """Gives the numbers of the categories that a label takes in, from those that it names."""
    if reach == BELOW:
        return range(1, min(numbers))
    if reach == AND_BELOW:
        return range(1, max(numbers) + 1)
    return range(min(numbers), len(ranking.categories) + 1)


@lru_cache(maxsize=4096)
def phrase_in(label: str, view: View) -> Phrase | None:
    """Finds the longest run of a label's words that could be a row of a paytable."""
    text = re.sub(r"\ba (?=pair|straight|flush|full|royal)|[(),:]", " ", SIZE.sub(" ", _without_asides(label)))
    text = re.sub(rf"\bpairs? +(?:of )?({_RANK})'?s? ?{_THROUGH} ?({_RANK})'?s?\b", r"pair of \1s to \2s", text)
    if view.cards == 3 and "straight" not in text:
        text = re.sub(r"(?<!mini )\broyal( flush)?$", "mini royal", text.strip())
    if span := re.search(rf"\b({_RANK})(?:[ -]high)? (?:to|through) ({_RANK})[ -]high", text):
        with suppress(RuleError):
            ends = [read_phrase(f"{rank}-high", view.ranking, view.cards) for rank in span.groups()]
            low, high = sorted(ends, key=lambda end: end.hands.weakest)
            name = f"{low.name} to {high.name}"
            return low._replace(name=name, hands=low.hands._replace(name=name, beyond=high.hands.beyond))
    # The "a" of "four of a kind" is no ace, so those three words are never parted.
    words = re.findall(r"of a kind\S*|\S+", re.sub(r"(?<=[a-z])/(?=[a-z])", "-", text))[:MAX_WORDS]
    for length in range(min(len(words), MAX_WORDS_IN_A_PHRASE), 0, -1):
        for start in range(len(words) - length + 1):
            run = " ".join(words[start : start + length])
            if len(run) >= MIN_LETTERS_IN_A_PHRASE:
                with suppress(RuleError):
                    return read_phrase(run, view.ranking, view.cards)
    return None


def is_part(hands: HandRange, view: View) -> bool:
    """Says whether these hands are only a part of their category."""
    return hands != UNRANKED and not hands.holds(whole_category(view.ranking, hands.category))


def excluded_by(label: str) -> str:
    """Gives the words for any hands that a label leaves out, as "Flush (non-straight)" does."""
    lowered = _ASIDE.sub(" ", label.lower())
    found = _EXCLUDING.search(lowered)
    return found[1] if found and _EXCLUDING.sub("", lowered).strip() else ""


def parts_named(labels: Iterable[str], view: View) -> list[Phrase]:
    """Lists the parts of categories that a table's rows would need counted apart."""
    texts = []
    for label in labels:
        for named in label.split("+"):
            texts += [named, excluded_by(named)]
    phrases = [phrase_in(text, view) for text in texts if text]
    parts = [phrase for phrase in phrases if phrase and is_part(phrase.hands, view)]
    return list(dict.fromkeys(parts))[:MAX_PARTS]


def _lengths(text: str, ranking: Ranking) -> list[int] | None:
    """Lists the lengths of flush or run that a text names. Gives None if it names a hand that the ranking lacks."""
    if re.search(r"\b(pair|kind|house of|full house|royal|high card)", text):
        return None
    names_a_run = bool(re.search(r"straight|\brun\b", text))
    names_a_shape = names_a_run or re.search(r"flush|suited", text)
    if names_a_shape and names_a_run != ranking.categories[0].run:
        return None
    lengths = [int(word) for word in text.split() if word.isdecimal() and len(word) < 3]
    if len(lengths) == 2 and re.search(r"\d (to )?\d", text):
        lengths = [*range(min(lengths), max(lengths) + 1)]
    if lengths and not 1 <= max(lengths) <= len(ranking.categories):
        return None
    return [length for length in lengths if length]


def _categories(text: str, ranking: Ranking) -> list[int] | None:
    """Lists the numbers of the categories that a text names. Gives None if it names one that the ranking lacks."""
    own = [category.name for category in ranking.categories]
    text = re.sub(rf"\b{ranking.cards[0]} card (?=flush|straight)", "", text)
    if "royal flush" not in own:  # with three cards, it is only the best of the straight flushes
        text = re.sub(r"\b3 card |royal flush or (?=straight flush)|(?<=straight flush) or royal flush", "", text)
    text = re.sub(_HIGH_CARD, "high card", text)
    text = re.sub(r"\broyal straight flush\b", "royal flush", text)
    text = re.sub(r"\bno (straight|flush)\b", "", text)
    text = re.sub(r"\b([345]) (oak|kind)\b", r"\1 of a kind", text)
    found = []
    for spelling, words in CATEGORY_WORDS.items():
        text, times = re.subn(rf"\b{' ?'.join(words)}(e?s)?\b", "", text)
        if not times:
            continue
        if CATEGORY_NAMES[spelling] not in own:
            return None
        found.append(ranking.number(CATEGORY_NAMES[spelling]))
    return found
