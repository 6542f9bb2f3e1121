"""Reads a game's deck, and the rankings that its wagers can name."""

import re
from dataclasses import replace

from feltmath.errors import RuleError, quoted, unknown
from feltmath.model import own_rankings
from feltmath.model.cards import ACE, JOKER
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.moves import PAI_GOW_RANKING
from feltmath.model.rankings import FIVE_OF_A_KIND, FIVE_WILDS, RANKINGS, Ranking, category_named, squashed
from feltmath.model.strategies import spell_faces
from feltmath.rulefile.card_sets import read_card_set, words_of
from feltmath.rulefile.keys import BUG
from feltmath.rulefile.section import Section


def read_deck(top: Section) -> Deck:
    section = top.section("deck", required=False)
    if not section.table:
        return STANDARD_DECK
    faces = tuple(sorted(section.value("ranks", store=spell_faces)))
    deck = Deck(faces, section.value("jokers"), packs=section.value("packs"))
    if "wild" in section.table:
        wild = section.take("wild", lambda value: _read_wild(value, deck), store=lambda _: _as_typed(section))
        deck = replace(deck, wild=wild)
    if section.value("joker") == BUG:
        if not deck.jokers or deck.wild:
            raise section.error("is for a deck that has a joker, and no other wild card", "joker")
        if ACE not in faces:
            raise section.error("makes the joker an ace, and the deck has no aces", "joker")
        deck = replace(deck, joker_is_a_bug=True)
    elif "joker" in section.table and not deck.jokers:
        raise section.error("says what a joker stands for, and there is none; give their number with `jokers`", "joker")
    if not section.resolved:
        del top.resolved["deck"]
    return deck


def _as_typed(section: Section) -> str:
    return " ".join(words_of(section.table["wild"]))


def _read_wild(value: object, deck: Deck) -> frozenset[int]:
    named = read_card_set(value).cards
    if len(named) == 1 and re.fullmatch(r"\w+s", typed := str(value).strip().lower()) and JOKER not in named:
        rank = typed[:-1].upper()
        raise RuleError(f'{quoted(value)} could be a rank or one spade; write "{rank}" or "{rank} spades"')
    if JOKER in named:
        raise RuleError("a joker is wild already; give their number with `jokers`, and only the other wild cards here")
    if not (wild := named.intersection(deck.cards)):
        raise RuleError(f"the deck has no card that is {quoted(value)}")
    if wild.issuperset(card for card in deck.cards if card < JOKER):
        raise RuleError("makes every card wild")
    return wild


def read_rankings(top: Section, deck: Deck) -> dict[str, Ranking]:
    """Gives the built-in rankings and the file's own, all on the game's deck."""
    listed = top.section("rankings", required=False)
    own = listed.read_each(lambda name: _read_ranking(listed.section(name), deck))
    listed.stop_at_any_mistake()  # or each wager that names such a ranking would be reported too
    return {name: own_rankings.on_deck(ranking, deck) for name, ranking in RANKINGS.items()} | own


def _read_ranking(section: Section, deck: Deck) -> Ranking:
    name = section.key[-1]
    if squashed(name) in map(squashed, [*RANKINGS, PAI_GOW_RANKING]):
        raise section.error("is the name of a built-in ranking; choose another")
    like = RANKINGS[section.value("like")]
    ranking = own_rankings.playing(like, section.value("plays", default=like.cards[0]))
    ranking = own_rankings.on_deck(ranking, deck)
    ranking = replace(ranking, name=name, wheel=section.value("wheel"), wraps=section.value("wraps"))
    left_out = _take_categories(section, "without", ranking)
    if twice := [name for name in _take_categories(section, "order", ranking) if name in left_out]:
        raise section.error(f"has {twice[0]}, which `without` takes out; keep it in one of the two", "order")
    ranking = section.checked("without", lambda: own_rankings.without(ranking, left_out))
    if best_first := _take_categories(section, "order", ranking):
        return section.checked("order", lambda: own_rankings.in_the_order(ranking, best_first))
    return ranking


def _take_categories(section: Section, key: str, ranking: Ranking) -> list[str]:
    def read(value: object) -> list[str]:
        if not isinstance(value, list | tuple) or not value:
            raise RuleError(f'expected a list of hands, such as ["flush", "straight"], not {quoted(value)}')
        names: list[str] = []
        for text in value:
            name = category_named(str(text))
            if name in (FIVE_OF_A_KIND.name, FIVE_WILDS.name) and not ranking.has(name):
                raise RuleError(f"{name} cannot occur in this ranking with this deck")
            if name is None or not ranking.has(name):
                raise RuleError(unknown("hand", text, ranking.possible(ranking.cards[0])))
            if name in names:
                raise RuleError(f"has {name} twice")
            names.append(name)
        return names

    return section.optional(key, read, store=list) or []


def unused_rankings(top: Section) -> list[str]:
    """Gives a caution for each of the file's rankings that nothing names. Call it after the wagers have been read."""

    def named_in(rules: object) -> set[str]:
        if isinstance(rules, dict):
            return {str(rules.get("ranking"))}.union(*map(named_in, rules.values()))
        return set().union(*map(named_in, rules)) if isinstance(rules, list) else set()

    unused = [name for name in top.resolved.get("rankings", ()) if name not in named_in(top.resolved["wagers"])]
    return [f'No wager uses the ranking {name!r}; a wager names it with ranking = "{name}".' for name in unused]
