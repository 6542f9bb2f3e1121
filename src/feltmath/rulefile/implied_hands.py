"""Reads the rows that ask more of a hand than its strength: "natural flush", "four deuces", "four aces with a 2".

Each becomes a hand of the wager's own, just as if the file had named it under `hands`.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from feltmath.errors import RuleError, quoted
from feltmath.model import own_rankings
from feltmath.model.cards import DEUCE, SUITS, face_name, face_of
from feltmath.model.clauses import AllOf, AtLeast, Clause, Is, Kicker, Not
from feltmath.model.deal import View
from feltmath.model.phrases import Phrase, read_phrase
from feltmath.model.rankings import DEFAULT, RANKINGS, words_in
from feltmath.model.thresholds import read_faces

NATURAL, WILD = "natural", "wild"
_PARTS = re.compile(r"(?:(?P<how>natural|wild) )?(?P<hand>.+?)(?: (?:with|w/) ?(?P<kicker>.+))?")
_NO_RANK = {"a", "an", "any", "or", "kicker"}
_OTHER_RANKING = {"flush": "straight-flush", "straight-flush": "flush"}


class RowParts(NamedTuple):
    how: str | None  # NATURAL or WILD
    hand: str
    kicker: str | None

    def __str__(self) -> str:
        return " ".join(part for part in (self.how, self.hand, self.kicker and f"with {self.kicker}") if part)


class ImpliedHand(NamedTuple):
    clause: Clause
    narrows: Phrase | None = None  # the row that every such hand fits too


def parts_of(row: str) -> RowParts:
    found = _PARTS.fullmatch(" ".join(row.casefold().split()))
    return RowParts(found["how"], found["hand"], found["kicker"]) if found else RowParts(None, row, None)


@lru_cache(maxsize=1024)
def implied_hand(row: str, view: View) -> ImpliedHand | None:
    """Gives None for a row that is an ordinary phrase, or that means nothing."""
    if row == DEFAULT:
        return None
    how, hand, kicker = parts_of(row)
    if not how and (held := _wild_cards_held(hand, view)):
        return ImpliedHand(AllOf((held, _a_card_beside(held, kicker))) if kicker else held)
    with suppress(RuleError):
        read_phrase(row, view.ranking, view.cards)
        return None
    if how and not view.deck.wilds:
        raise RuleError(f"the deck has no wild card, so no hand is told apart as {how}")
    is_one_plain_name = not how and not kicker
    try:
        as_ranked = _made(hand, replace(view, ranking=own_rankings.natural(view.ranking)) if how == NATURAL else view)
    except RuleError:
        if is_one_plain_name:
            return None
        raise
    parts: list[Clause] = [as_ranked]
    if how == WILD:
        parts.append(Not(replace(as_ranked, view=replace(view, ranking=own_rankings.natural(as_ranked.view.ranking)))))
    if kicker:
        parts.append(_kicker_of(as_ranked, kicker))
    return ImpliedHand(parts[0] if len(parts) == 1 else AllOf(tuple(parts)), as_ranked.phrase)


def _made(hand: str, view: View) -> Is:
    """A table under one of the two flush rankings can have rows of the other."""
    try:
        return Is(view, read_phrase(hand, view.ranking, view.cards))
    except RuleError:
        if view.ranking.name in _OTHER_RANKING:
            other = replace(view, ranking=own_rankings.on_deck(RANKINGS[_OTHER_RANKING[view.ranking.name]], view.deck))
            with suppress(RuleError):
                return Is(other, read_phrase(hand, other.ranking, other.cards))
        raise


def _wild_cards_held(hand: str, view: View) -> AtLeast | None:
    """Reads "four wilds", and "four deuces" where the deuces are wild."""
    deck = view.deck
    if not deck.wilds:
        return None
    with suppress(RuleError):
        phrase = read_phrase(hand, view.ranking, view.cards)
        named = phrase.highest or phrase.lowest  # a row at either end of its category leaves that end open
        faces = {*phrase.lowest, *phrase.highest}
        cards = {card for card in deck.wild if card // len(SUITS) + DEUCE in faces}
        sets = [times for times in view.ranking.category(phrase.hands.category).sets if times > 1]
        names_one_rank = len(faces) == 1 and " to " not in phrase.name and not phrase.or_better
        if names_one_rank and len(cards) == len(SUITS) and sets == [len(named)]:
            return AtLeast(view, frozenset(cards), len(named), f"of rank {face_name(*faces)}")
        return None
    match words_in(hand):
        case [count, "wilds"] | [count, "wild", "card"] if count.isdecimal() and len(count) == 1:
            if not 0 < int(count) <= min(deck.wilds, view.cards):
                raise RuleError(f"cannot occur in {view.cards} cards from a deck with {deck.wilds} that are wild")
            return AtLeast(view, deck.wild_cards, int(count), "wild")
    return None


def _a_card_beside(held: AtLeast, ranks: str) -> AtLeast:
    faces = _read_ranks(ranks)
    cards = frozenset(card for card in held.view.deck.cards if card // len(SUITS) + DEUCE in faces) - held.among
    return AtLeast(held.view, cards, 1, f"of rank {' or '.join(map(face_name, sorted(faces)))}")


def _kicker_of(made: Is, ranks: str) -> Kicker:
    category = made.view.ranking.category(made.phrase.hands.category)
    has_a_kicker = category.sets[0] > 1 and category.sets[-1] == 1
    if not has_a_kicker or made.phrase.or_better or made.view.cards < made.view.ranking.cards[0]:
        raise RuleError(f"names a kicker, and {made.phrase.name} has none here")
    return Kicker(made.view, category.name, _read_ranks(ranks))


def _read_ranks(text: str) -> frozenset[int]:
    """Reads "an ace", "a 2, 3 or 4" or "J to K". A lone "a" before a rank is no ace."""
    unreadable = RuleError(f'cannot read {quoted(text)} as a kicker; write "with an ace" or "with a 2, 3 or 4"')
    first, *rest = re.findall(r"\w+|\.\.|-", text) or [""]
    starts_with_an_ace = first == "a" and not re.match(r"a (?!or\b|to\b|kicker\b)\w", text)
    words = [first] if starts_with_an_ace or first not in _NO_RANK else []
    words += [word for word in rest if word == "a" or word not in _NO_RANK]
    faces: list[int] = []
    is_a_span = False
    for word in words:
        if word in ("to", "through", "..", "-") and faces and not is_a_span:
            is_a_span = True
            continue
        named = [face_of("A")] if word == "a" else read_faces([word])
        if not named or len(named) > 1 or (is_a_span and named[0] <= faces[-1]):
            raise unreadable
        faces += range(faces[-1] + 1, named[0] + 1) if is_a_span else named
        is_a_span = False
    if not faces or is_a_span:
        raise unreadable
    return frozenset(faces)
