"""The measures that a file can state, such as the house edge, and how to find them among its cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from feltmath.assurance.submitted.hints import Hints
from feltmath.assurance.submitted.labels import names_an_outcome
from feltmath.documents.cells import Cell, Entry, tidy
from feltmath.documents.numerals import looks_numeric
from feltmath.rules.rankings import words_in

MOST_LABEL_WORDS = 14
# A figure with no measure is one of these.
NOT_A_CLAIM = "not a claim"
PAYS = "pays"  # a whole paytable, such as 40-30-6-4-1
ANY_FIGURE = "any figure"  # in a sentence: it must be one of the table's
UNKNOWN = "unknown"  # under a label that is not known

# The first to match at any place in the words decides.
MEASURES = {
    "expected value": r"player(?: s| has an?)? (?:edge|advantage)",
    "house edge": r"element of risk|edge|advantage|hold(?! em)|(?:expected|average) loss",
    "either": r"expected (?:value|return)|ev|expectation",
    "return": r"rtp|payback|return to player|payout percentage|returns?(?! tables?\b| then\b)",
    "standard deviation": r"standard deviation|std? ?dev(?:iation)?|sd",
    "volatility index": r"volatility ind(?:ex|ices)",
    "variance": r"variance",
    "hit rate": r"(?:hit|win) (?:rate|frequency|freq|probability)"
    r"|(?:probability|chances?|odds) of (?:a |any )?win(?:ning)?",
    "push rate": r"push rate",
    "fold rate": r"fold rate",
    "average wager": r"average (?:total |amount )?(?:wager|bet|wagered)",
    "break even": r"break ?even",
    "average award": r"(?:average|mean|expected) (?:award|jackpot|meter)",
    "seed": r"seed|reset (?:amount|value)",
    "increment": r"increment|(?:meter |jackpot )?contribution rate|meter contribution|rate of progression",
    "top award": r"top award 1 in|odds of the top award",
    "total": r"^(?:grand )?totals?$|(?:total|number of|possible) (?:combinations|hands|deals|outcomes)|cycle",
    "decks": r"^(?:number of )?decks?(?: used)?$",
    "deck": r"^(?:card in (?:the |a )?deck|deck size)$",
    "stake": r"^(?:base |side )?(?:stake|bet|wager)(?: amount| size)?$",
}
_MENTION = re.compile("|".join(rf"\b({pattern})\b" for pattern in MEASURES.values()))
_FACT = re.compile(
    r"(?:\w+ ){0,2}(?:date|version|revision|rev|page|year|id|reference|ref|phone|tel|copyright)(?: no| number)?"
    r"|(?:report|project|document|job|submission|game|file) (?:no|number)"
    r"|(?:min|max)(?:imum)? (?:bet|wager|stake)"
    r"|(?:prepared|calculated|checked|approved|reviewed) (?:by|for|on)|author|client"
)


@dataclass(frozen=True, eq=False)
class Statement:
    entry: Entry
    column: int
    measure: str
    label: str
    figure: Cell
    is_plain: bool = True  # if not, it may be about something else, and a mismatch settles nothing

    @property
    def spot(self) -> tuple[Entry, int]:
        return self.entry, self.column


def mentions_in(text: str) -> list[str]:
    return [list(MEASURES)[(each.lastindex or 1) - 1] for each in _MENTION.finditer(" ".join(words_in(text)))]


def measures_in(label: str) -> list[str]:
    """Those that a cell's label names, unless it also names a hand or a result."""
    named = list(dict.fromkeys(mentions_in(label)))
    if not named or len(words_in(label)) > MOST_LABEL_WORDS:
        return []
    other_words = _MENTION.sub("", " ".join(words_in(re.sub(r"\(.*\)", "", label))))
    if names_an_outcome(other_words) and named != ["average award"]:
        return []
    # "Return at the seed" is a return.
    return [name for name in named if name not in ("seed", "total", "average award")] or named[:1]


def is_a_fact(label: str) -> bool:
    """About the document, so that its number is no claim."""
    return bool(_FACT.fullmatch(" ".join(words_in(label))))


def in_cells(entry: Entry, columns: Iterable[int], hints: Hints) -> Iterator[Statement]:
    """Each figure after a label that names a measure. Several measures share the figures out in order."""
    runs: list[tuple[str, list[int]]] = []
    for column in columns:
        is_a_date = runs and measures_in(runs[-1][0]) and re.match(r"\d{4}-\d\d-\d\d", tidy(entry.cell(column)))
        if not (looks_numeric(cell := entry.cell(column)) or is_a_date):  # a spreadsheet can take 2.32 for one
            runs.append((hints.translated(tidy(cell)), []))
        elif runs:
            runs[-1][1].append(column)
    for label, figures in runs:
        measures = [NOT_A_CLAIM] if is_a_fact(label) else measures_in(label)
        measures = measures * len(figures) if len(measures) == 1 else measures
        if len(measures) == len(figures):
            yield from (
                Statement(entry, n, each, label, entry.cell(n)) for n, each in zip(figures, measures, strict=True)
            )
