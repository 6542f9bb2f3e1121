"""Reads the hands that a wager names itself. Every key of one must hold. Nothing in them is run as code."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from feltmath.errors import RuleError, quoted
from feltmath.model.cards import SUITS
from feltmath.model.clauses import (
    AllOf,
    AnyOf,
    AtLeast,
    Clause,
    Compares,
    Is,
    Matches,
    Not,
    Run,
    Same,
    SuitLengths,
    atoms_in,
)
from feltmath.model.deal import View
from feltmath.model.phrases import read_phrase
from feltmath.model.rankings import DEFAULT, FIVE_OF_A_KIND, FIVE_WILDS, MAX_CARDS, category_named
from feltmath.rulefile.card_sets import read_card_set, words_of
from feltmath.rulefile.implied_hands import implied_hand, parts_of
from feltmath.rulefile.keys import HAND_TESTS, MAX_TESTS
from feltmath.rulefile.section import Section
from feltmath.rulefile.setting import Setting
from feltmath.rulefile.values import whole_number

MAX_NESTING = 6


def read_named_hands(section: Section, setting: Setting, view: View) -> dict[str, Clause]:
    def read_hand(name: str) -> Clause:
        category = category_named(name)
        is_for_another_deck = category in (FIVE_OF_A_KIND.name, FIVE_WILDS.name) and not view.ranking.has(category)
        if (category and not is_for_another_deck) or name.lower() in (DEFAULT, "lose", "forfeit by folding", "total"):
            raise section.error("is the name of a row that every wager can have; choose another", name)
        hand = section.section(name)
        hand.optional_value("description")
        return _HandReader(setting, view).clause(hand)

    hands = section.read_each(read_hand)
    if sum(len(list(atoms_in(clause))) for clause in hands.values()) > MAX_TESTS:
        raise section.error(f"makes more than the limit of {MAX_TESTS} tests")
    return hands


def descriptions_in(section: Section) -> dict[str, str]:
    """Gives what a wager's author says of its hands. Call it after they have been read."""
    hands = section.resolved.get("hands", {})
    return {name: hand["description"] for name, hand in hands.items() if "description" in hand}


@dataclass(frozen=True)
class _HandReader:
    """The reader of one table of tests. Each table inside that gets a reader of its own."""

    setting: Setting
    view: View  # what the tests look at, unless `uses` or `ranking` says otherwise
    depth: int = 1

    def clause(self, section: Section) -> Clause:
        if self.depth > MAX_NESTING:
            raise section.error(f"nests deeper than the limit of {MAX_NESTING}")
        if self.depth > 1 and "description" in section.table:
            raise section.error("is for a whole hand, and not for one of its parts", "description")
        inner = replace(self, view=self._view_of(section), depth=self.depth + 1)
        parts = [*inner._tests(section), *inner._combinations(section)]
        if not parts:
            raise section.error(f"tests nothing; give one of {', '.join(HAND_TESTS)}")
        return parts[0] if len(parts) == 1 else AllOf(tuple(parts))

    def _view_of(self, section: Section) -> View:
        view = (
            replace(self.view, ranking=section.ranking(default=self.view.ranking))
            if "ranking" in section.table
            else self.view
        )
        if uses := section.optional_value("uses"):
            view = section.checked("uses", lambda: self.setting.view(uses, view.ranking, view.ace_low))
        return view

    def _tests(self, section: Section) -> Iterator[Clause]:
        view = self.view
        if "is" in section.table:
            yield section.take("is", self._read_row, store=lambda read: read[0])[1]
        if what := section.optional_value("same"):
            yield Same(view, what)
        if only := section.optional_value("only", store=lambda _: _spelled(section.table["only"])):
            yield AtLeast(view, only.cards, view.cards, only.words)
        if "holds" in section.table:
            yield from section.take("holds", self._read_holdings, store=lambda _: _spelled(section.table["holds"]))
        counts = section.section("at_least", required="at_least" in section.table)
        for cards in counts.table:
            among = counts.checked(cards, partial(read_card_set, cards))
            yield AtLeast(view, among.cards, counts.take(cards, whole_number(1, view.cards)), among.words)
        if lengths := section.optional("suit_lengths", self._read_lengths, store=lambda read: "-".join(map(str, read))):
            yield SuitLengths(view, lengths)
        if length := section.optional("run", whole_number(2, min(view.cards, MAX_CARDS))):
            yield Run(view, length)
        if "matches" in section.table:
            yield self._matches(section.section("matches"))
        if result := section.optional_value("result"):
            yield Compares(section.checked("result", lambda: self.setting.contest(view.ranking, view.ace_low)), result)

    def _combinations(self, section: Section) -> Iterator[Clause]:
        if "all" in section.table:
            yield AllOf(tuple(map(self.clause, section.sections("all"))))
        if "any" in section.table:
            yield AnyOf(tuple(map(self.clause, section.sections("any"))))
        if "not" in section.table:
            yield Not(self.clause(section.section("not")))

    def _read_row(self, value: object) -> tuple[str, Clause]:
        """Gives the row's spelling in the resolved rules, and its test."""
        if implied := implied_hand(str(value), self.view):
            return str(parts_of(str(value))), implied.clause
        phrase = read_phrase(str(value), self.view.ranking, self.view.cards)
        return phrase.name, Is(self.view, phrase)

    def _read_holdings(self, value: object) -> list[AtLeast]:
        """Each word is one card that must be held, so "7 7 7" is three sevens."""
        wanted = Counter(map(read_card_set, words_of(str(value).replace("-", " "))))
        if wanted.total() > self.view.cards:
            raise RuleError(f"names {wanted.total()} cards, and the hand has {self.view.cards}")
        if any(one.cards & other.cards for one, other in combinations(wanted, 2)):
            example = 'for an ace and another high card, write at_least = { A = 1, "J..A" = 2 }'
            raise RuleError(f"one card could stand for two of {quoted(value)}; {example}")
        are_single_cards = all(len(each.cards) == 1 and count == 1 for each, count in wanted.items())
        if len(wanted) > 1 and are_single_cards and not self.view.deck.is_a_shoe:
            together = read_card_set(" ".join(each.words for each in wanted))  # one test is quicker than several
            return [AtLeast(self.view, together.cards, len(wanted), together.words)]
        return [AtLeast(self.view, among.cards, count, among.words) for among, count in wanted.items()]

    def _read_lengths(self, value: object) -> tuple[int, ...]:
        words = re.split(r"[\s,-]+", str(value).strip())
        lengths = sorted(map(whole_number(0, self.view.cards), words), reverse=True)
        other_suits = len(SUITS) - len(lengths)
        most_cards = sum(lengths) + other_suits * lengths[-1]  # no other suit is longer than the last one named
        if other_suits < 0 or not sum(lengths) <= self.view.cards <= most_cards:
            raise RuleError(f"no hand of {self.view.cards} cards has longest suits of {quoted(value)}")
        return tuple(lengths)

    def _matches(self, section: Section) -> Matches:
        uses = section.value("cards")
        other = section.checked("cards", lambda: self.setting.view(uses, self.view.ranking, self.view.ace_low))
        if set(other.piles) & set(self.view.every_pile):
            raise section.error("shares cards with the hand that is to match it", "cards")
        what = section.value("by")
        return Matches(self.view, other, what, section.take("count", whole_number(1, self.view.cards)))


def _spelled(value: object) -> str:
    return " ".join(words_of(value))
