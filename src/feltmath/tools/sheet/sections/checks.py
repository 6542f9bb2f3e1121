"""Figures that a reader can work out again with a calculator: each total, a house edge, and some rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import comb, prod

from feltmath.model.amounts import in_a_list, spell
from feltmath.model.cards import RANKS, SUITS
from feltmath.model.deal import BOARD, DEALER, PLAYER, Pile, board_cards_in_words
from feltmath.model.decks import STANDARD_DECK
from feltmath.model.game import Game
from feltmath.model.schedules import piles_read
from feltmath.reports.document import Block, Bullets, Heading, Text
from feltmath.reports.figures import percent
from feltmath.returns.tables import ReturnTable
from feltmath.tools.sheet.sections import Results, by_wager, title

TIMES = " \u00d7 "
HOLDERS = {PLAYER: "the player's cards", DEALER: "the dealer's cards", BOARD: "the board"}

Choices = Sequence[tuple[int, int]]  # each is n and k, in C(n, k)
Sets = dict[str, int]  # the cards in each set that is dealt, by its name


def checks(game: Game, results: Results) -> Iterator[Block]:
    yield Heading("The totals", 2)
    yield Text("C(n, k) is the number of ways to choose k things from n. Every combination is equally likely.")
    yield Bullets(list(_totals(game, results)))
    yield Heading("A house edge", 2)
    yield Text(_house_edge(min(results, key=lambda result: (bool(result.progressive), len(result.rows)))))
    if rows := [each for _, own in by_wager(results) for each in _rows(own[0])]:
        yield Heading("Some rows", 2)
        yield Bullets(rows)


def _product(choices: Choices) -> str:
    return f"{TIMES.join(f'C({n}, {k})' for n, k in choices)} = {_ways(choices):,}"


def _ways(choices: Choices) -> int:
    return prod(comb(n, k) for n, k in choices)


def _dealing(deck: int, sets: Sets) -> Choices:
    sizes = list(sets.values())
    return [(deck - sum(sizes[:index]), size) for index, size in enumerate(sizes)]


def _totals(game: Game, results: Results) -> Iterator[str]:
    """A wager's paytables can read different cards, and then have different totals."""
    for wager, own in by_wager(results):
        share_a_total = len({result.total for result in own}) == 1
        for result in own[:1] if share_a_total else own:
            yield f"{wager.name if share_a_total else title(result)}: {_total(game, result)}"


def _total(game: Game, result: ReturnTable) -> str:
    wager, deck = result.wager, game.deck.size
    if wager.stub:
        hands, undealt = [(deck, game.cards)], deck - game.cards
        each = result.total // _ways(hands)
        return (
            f"{_product(hands)} hands are dealt. Each counts {each:,} times, a number that C({undealt}, k) divides for "
            f"every number k of cards drawn. That makes {result.total:,}."
        )
    for sets in _ways_to_group(game, result):
        if _ways(choices := _dealing(deck, sets)) == result.total:
            return f"{_product(choices)}, choosing {in_a_list(list(sets), 'and then')}."
    return f"{result.total:,}, with the cards grouped as the wager's own hands need."


def _ways_to_group(game: Game, result: ReturnTable) -> Iterator[Sets]:
    """Yields the ways in which a table can tell its cards apart, from the one that tells least."""
    wager = result.wager
    read = wager.piles if wager.streets else piles_read(wager.hand, wager.paytables[result.paytable].rows)
    own = [pile for pile in game.piles if pile in read]
    yield {"the cards of the hand": sum(pile.cards for pile in own)}
    for piles in (own, game.piles):
        by_holder: Counter[str] = Counter()
        for pile in piles:
            by_holder[HOLDERS[pile.holder]] += pile.cards
        yield dict(by_holder)
        yield {_name(pile, piles): pile.cards for pile in piles}


def _name(pile: Pile, piles: Sequence[Pile]) -> str:
    if sum(each.holder == pile.holder for each in piles) == 1:
        return HOLDERS[pile.holder]
    if pile.holder == DEALER:
        return "what the dealer shows" if pile.is_an_upcard else "the dealer's hidden cards"
    return board_cards_in_words(pile.places)


def _house_edge(result: ReturnTable) -> str:
    won = sum((row.net * row.count for row in result.rows if row.net > 0), Fraction())
    lost = -sum((row.net * row.count for row in result.rows if row.net < 0), Fraction())
    wins, losses = (spell(each, True) for each in (won, lost))
    at = ", with the meters at set levels" if result.progressive else ""
    return (
        f"Take the table for {title(result)}{at}. Multiply each row's combinations by its net pay. The rows that win "
        f"add up to {wins}, and the rows that lose to {losses}. The losses less the wins, divided by "
        f"{result.total:,}, give the house edge of {percent(result.house_edge).text}."
    )


def _rows(result: ReturnTable) -> Iterator[str]:
    """Derives the rows of a side bet that have a short formula. A row that a narrower one takes from has none."""
    hand, counts = result.wager.hand, {row.outcome: row.count for row in result.rows}
    if result.wager.streets or hand.deck != STANDARD_DECK:
        return
    ranks, suits, deck = len(RANKS), len(SUITS), hand.deck.size
    formulas: dict[str, tuple[Choices, str]] = {}
    for length in range(hand.cards, hand.cards // 2, -1):  # so long that no other suit can match it
        rest = [(deck - ranks, hand.cards - length)] if length < hand.cards else []
        words = "a suit and its cards" + (", and the rest from other suits" if rest else "")
        formulas[f"{length}-card flush"] = [(suits, 1), (ranks, length), *rest], words
    for row, size in {"four of a kind": 4, "three of a kind": 3, "pair": 2}.items():
        rest = [(deck - suits, hand.cards - size)] if size < hand.cards else []
        words = "a rank and its cards" + (", and the rest from other ranks" if rest else "")
        if size <= hand.cards:
            formulas[row] = [(ranks, 1), (suits, size), *rest], words
    for row, (choices, words) in formulas.items():
        if counts.get(row) == _ways(choices):
            yield f"{result.wager.name}, {row}: {_product(choices)}, choosing {words}."
