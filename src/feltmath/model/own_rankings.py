"""Makes rankings from the built-in ones: for another deck, for another number of cards, or in another order."""

from collections.abc import Sequence
from dataclasses import replace

from feltmath.errors import RuleError
from feltmath.model.amounts import in_a_list
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.rankings import FIVE_OF_A_KIND, FIVE_WILDS, MAX_CARDS, Category, Ranking

FIVE = 5
MAY_BE_LEFT_OUT = "royal flush"  # of an order, since it is then simply the best straight flush


def on_deck(ranking: Ranking, deck: Deck) -> Ranking:
    """Gives a ranking for another deck, with the categories that only wild cards or several packs can make."""
    if deck == STANDARD_DECK:
        return ranking
    ranking = replace(ranking, deck=deck)
    if ranking.by_length or ranking.cards[0] != FIVE:
        return ranking
    categories = list(ranking.categories)
    if deck.wilds or deck.is_a_shoe:
        categories = _with(categories, FIVE_OF_A_KIND, above=["straight flush", "four of a kind"])
        if deck.joker_is_a_bug:  # five aces are then the best hand
            categories = _with([each for each in categories if each != FIVE_OF_A_KIND], FIVE_OF_A_KIND)
    if deck.wilds >= FIVE and not deck.joker_is_a_bug:
        categories = _with(categories, FIVE_WILDS)
    return _ranked(ranking, categories) if len(categories) > len(ranking.categories) else ranking


def natural(ranking: Ranking) -> Ranking:
    """Gives the same ranking with no card wild."""
    return replace(ranking, deck=replace(ranking.deck, is_natural=True))


def playing(ranking: Ranking, cards: int) -> Ranking:
    """Gives a ranking of the poker family in which the best so many cards play. It has the categories that fit."""
    categories = []
    for category in ranking.categories:
        sets = tuple(times for times in category.sets if times > 1)
        if sum(sets) <= cards:
            categories.append(replace(category, sets=sets + (1,) * (cards - sum(sets))))
    return _ranked(replace(ranking, cards=range(cards, MAX_CARDS + 1)), categories)


def without(ranking: Ranking, names: Sequence[str]) -> Ranking:
    if (lowest := ranking.categories[0].name) in names:
        raise RuleError(f"every ranking needs {lowest}")
    return _ranked(ranking, [category for category in ranking.categories if category.name not in names])


def in_the_order(ranking: Ranking, best_first: Sequence[str]) -> Ranking:
    """Puts the categories in another order. The two of five cards may be left out, and then go above their lessers."""
    unplaced = [each for each in ranking.categories if each.name not in (*best_first, MAY_BE_LEFT_OUT)]
    if missing := [each.name for each in reversed(unplaced) if each not in (FIVE_OF_A_KIND, FIVE_WILDS)]:
        raise RuleError(f"leaves out {in_a_list(missing)}; give each a place, or list it under `without`")
    categories = [ranking.category(name) for name in reversed(best_first)]
    for category in unplaced:
        is_on_top = category.all_wild or ranking.deck.joker_is_a_bug
        categories = _with(categories, category, above=() if is_on_top else ["straight flush", "four of a kind"])
    ordered = _ranked(ranking, categories)
    if categories[0] != ranking.categories[0]:
        raise RuleError(f"must end with {ranking.categories[0].name}, which every hand makes")
    for category in ordered.categories:
        for lesser in category.also:
            if ordered.number(lesser) > ordered.number(category.name):
                raise RuleError(f"puts {lesser} above {category.name}, but every {category.name} makes that too")
    return ordered


def _with(categories: list[Category], category: Category, above: Sequence[str] = ()) -> list[Category]:
    """Adds a category just above the best of those named, or else above them all."""
    places = [place for place, each in enumerate(categories, 1) if each.name in above]
    place = max(places, default=len(categories))
    return [*categories[:place], category, *categories[place:]]


def _ranked(ranking: Ranking, categories: Sequence[Category]) -> Ranking:
    """Gives a ranking these categories, which come weakest first, and says their order in words."""
    best_first = [category.name for category in reversed(categories)]

    def with_its_lessers(category: Category) -> Category:
        lessers = [name for name in best_first if name in category.also]
        return category if set(lessers) == set(category.also) else replace(category, also=tuple(lessers))

    order = f"The best {ranking.cards[0]} cards play. From the top, hands rank: {', '.join(best_first)}."
    return replace(ranking, categories=tuple(map(with_its_lessers, categories)), order=order)
