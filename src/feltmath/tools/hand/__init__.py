"""One hand at one point in a round: how the deal can end, what each action is worth, and what the side bets pay."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

import numpy as np

from feltmath.counting.arrays import Dealt, hand_of, together
from feltmath.counting.clauses import Deals
from feltmath.counting.counters.own_hands import reader_for
from feltmath.counting.hands import Hand, evaluate_cards
from feltmath.counting.own_rows import classifier_for
from feltmath.errors import CardError, OptionError, RuleError, quoted
from feltmath.model.amounts import read_number, spell
from feltmath.model.bets import Action, History, Street
from feltmath.model.cards import JOKER, Cards, card_name, cards_given
from feltmath.model.conditions import NO_QUALIFY, RESULTS, Ending
from feltmath.model.deal import BOARD, DEALER, PLAYER, Pile
from feltmath.model.decks import read_hands
from feltmath.model.game import Game, Wager
from feltmath.model.oddities import stronger_hands_that_get_less
from feltmath.model.rankings import MAX_CARDS, squashed
from feltmath.model.schedules import PAYTABLE, piles_read
from feltmath.returns.pricer import Pricer
from feltmath.returns.tables import about
from feltmath.solve.decisions import Stated
from feltmath.solve.outcomes import Outcome, outcome_of
from feltmath.solve.solution import Solution
from feltmath.tools.hand.choices import CardChoice, card_choices_for

NO_ROW = "lose"
MAX_SIZES_SHOWN = 10
BETWEEN_BETS = r"\s*,\s*|(?<=[\dx])\s+(?=\d)"  # a comma, or a space between two sizes

Known = Mapping[Pile, tuple[int, ...]]  # the cards of each pile that was given


@dataclass(frozen=True)
class Standing:
    """Where the main wager stands."""

    wager: Wager
    paytable: str
    hands: list[Hand]  # as far as they are dealt
    street: Street | None  # the decision to make; None once the bets are all made
    endings: dict[str, int]  # the deals still to come: by the result against the dealer, or else by paytable row
    values: dict[Action, Fraction]  # of each action, by rising size, with optimal play after it
    value: Fraction  # of the best action, or of the bets made
    best: Action | None = None
    chosen: Action | None = None  # by the strategy asked for
    card_choices: Sequence[CardChoice] = ()  # where cards are chosen, and no bet; `endings` are then those of the best


@dataclass(frozen=True)
class OneHand:
    """Everything that the hand command reports."""

    game: str
    strategy: str
    cards: tuple[int, ...]
    upcard: tuple[int, ...]
    board: tuple[int, ...]
    history: History
    standing: Standing | None
    side_bets: list[tuple[Wager, str, Outcome | None]]  # None where cards that are not yet seen decide
    warnings: list[str]
    not_counted: list[str]  # wagers whose whole return was not worked out, so that no warning can rest on it


def study_hand(
    pricer: Pricer,
    cards: Cards,
    upcard: Cards | None = None,
    board: Cards = (),
    bets: Sequence[str] = (),
    dealer: Cards = (),
) -> OneHand:
    game = pricer.game
    tables = pricer.chosen()
    for wager, table in tables:
        wager.check_the_stake_is_known(table)
    if game.main and game.main.stub and cards_given(board):
        raise CardError(f"board: {game.name} has none; give only the cards that are dealt before the draw")
    held, shown, common, hidden = _read_the_deal(game, cards, upcard or (), board, dealer)
    known = {**_read_piles(game, held, shown, common), **_read_hidden_cards(game, hidden, cards_given(dealer))}
    needs_upcard = any(wager.streets or _upcards(list(wager.piles)) for wager, _ in tables)
    if needs_upcard and _upcards(game.piles) and not shown:
        raise CardError(f"in {game.name} the dealer shows {_upcards_in_words(game)}: give that with --upcard")
    history = _read_history(game, bets)
    if game.main:
        history = _with_forced_bets(game.main, history, known)
    standing = next((_standing(pricer, wager, table, known, history) for wager, table in tables if wager.streets), None)
    folds = bool(standing and standing.chosen and standing.chosen.folds)
    side_bets = [
        (wager, table, _settle(pricer, wager, table, known, folded=folds and wager.follows_the_main_wager))
        for wager, table in tables
        if not wager.streets
    ]
    warnings = [about(wager, table, text) for wager, table in tables for text in _warnings(pricer, wager, table)]
    not_counted = list(dict.fromkeys(wager.id for wager, _ in tables if _takes_seconds_to_count(wager)))
    strategy = pricer.options.strategy.name
    return OneHand(game.name, strategy, held, shown, common, history, standing, side_bets, warnings, not_counted)


def _read_the_deal(game: Game, cards: Cards, upcard: Cards, board: Cards, dealer: Cards) -> list[tuple[int, ...]]:
    """Gives the player's cards, the upcards, the board, and the dealer's other cards."""
    held, shown, common, dealers = map(cards_given, (cards, upcard, board, dealer))
    if not shown:  # any upcards come first among the dealer's cards
        shown = dealers[: sum(pile.cards for pile in _upcards(game.piles))]
    if repeated := [card for card in shown if card in held and card != JOKER and _upcards(game.piles)]:
        raise CardError(f"upcard: {card_name(repeated[0])} is already in the hand")
    hidden = (Counter(dealers) - Counter(shown)).elements()
    return read_hands([list(map(card_name, each)) for each in (held, shown, common, hidden)], game.deck)


def _takes_seconds_to_count(wager: Wager) -> bool:
    """Says so of seven cards that no tuned kernel ranks, and of two hands and a board. One hand need not wait."""
    is_a_large_odd_hand = wager.hand.cards == MAX_CARDS and not wager.hand.ranking.is_built_in
    return is_a_large_odd_hand or {pile.holder for pile in wager.piles} == {PLAYER, DEALER, BOARD}


def _warnings(pricer: Pricer, wager: Wager, paytable: str) -> list[str]:
    if not _takes_seconds_to_count(wager):
        return pricer.table(wager, paytable).warnings
    warnings = list(wager.cautions)
    has_own_hands = bool(wager.paytables[paytable].rows.named)  # only a count says which hands those take
    if not has_own_hands:
        warnings += stronger_hands_that_get_less(wager, paytable, ())
    if wager.jackpot:
        warnings += wager.jackpot.warnings_about(pricer.options.meters)
    return warnings


def _upcards(piles: Sequence[Pile]) -> list[Pile]:
    return [pile for pile in piles if pile.is_an_upcard]


def _upcards_in_words(game: Game) -> str:
    (pile,) = _upcards(game.piles)
    return "one card" if pile.cards == 1 else f"{pile.cards} cards"


def _read_piles(game: Game, held: tuple[int, ...], shown: tuple[int, ...], common: tuple[int, ...]) -> Known:
    if len(held) != game.cards:
        hint = "; give the board with --board" if game.main and game.main.players_cards.places else ""
        raise CardError(f"a hand of {game.name} has {game.cards} cards, not {len(held)}{hint}")
    known = {game.piles[0]: held}
    if shown:
        upcards = _upcards(game.piles)
        if not upcards:
            raise CardError(f"upcard: in {game.name} the dealer shows no card")
        if len(shown) != upcards[0].cards:
            raise CardError(f"upcard: expected {_upcards_in_words(game)}, not {len(shown)}")
        known[upcards[0]] = shown
    sizes = [0]  # that the board can have, as one pile after another is shown
    board = [pile for pile in game.piles if pile.holder == BOARD]
    for pile in sorted(board, key=lambda pile: not pile.is_seen(0)):  # any that are seen early come first
        start, end = sizes[-1], sizes[-1] + pile.cards
        if len(common) > start:
            known[pile] = common[start:end]
        sizes.append(end)
    if len(common) not in sizes:
        raise CardError(f"board: {game.name} shows {' or '.join(map(str, sizes))} board cards, not {len(common)}")
    return known


def _read_hidden_cards(game: Game, hidden: tuple[int, ...], given: Sequence[int]) -> Known:
    """Gives the dealer's face-down pile. `given` is all of the dealer's cards, and `hidden` is those not shown."""
    if not given:
        return {}
    piles = [pile for pile in game.piles if pile.holder == DEALER]
    face_down = [pile for pile in piles if not pile.is_an_upcard]
    expected = sum(pile.cards for pile in piles)
    if len(given) != expected or len(hidden) != sum(pile.cards for pile in face_down):
        raise CardError(f"dealer: expected all {expected} of the dealer's cards, with any upcard")
    return dict.fromkeys(face_down, hidden)


def _read_history(game: Game, bets: Sequence[str]) -> History:
    """Reads sizes, or the names of actions, with commas between. Sizes may have spaces between instead."""
    words = [word for text in bets for word in re.split(BETWEEN_BETS, text.strip()) if word]
    streets = game.main.streets if game.main and game.main.has_later_bets else ()
    if len(words) > len(streets):
        raise OptionError(f"bets: {len(words)} are given, and a round of {game.name} has {len(streets)}")
    history = tuple(map(_read_action, streets, words))
    if any(action.folds for action in history):
        raise OptionError("bets: a fold ends the round, and loses all that is staked")
    if any(street.ends_the_betting and action.size for street, action in zip(streets, history[:-1], strict=False)):
        raise OptionError(f"bets: a round of {game.name} has one raise, and no decision after it")
    return history


def _read_action(street: Street, word: str) -> Action:
    if named := [action for action in street.actions if squashed(action.name) == squashed(word)]:
        return named[0]
    if len(street.sizes) == 1 and not street.up_to and squashed(word) == squashed(street.name):
        return street.actions[-1]
    try:
        size = read_number(word.lower().removesuffix("x"))
    except RuleError:
        size = None
    if size is not None:
        is_listed = size == 0 or size in street.sizes
        if is_listed or (street.up_to and size > street.sizes[0]):
            return street.action(size)
    sizes = ", ".join(map(spell, street.sizes)) + (" or more" if street.up_to else "")
    raise OptionError(f"bets: the {street.name} is 0 ({street.decline.name}), {sizes}; not {quoted(word)}")


def _with_forced_bets(wager: Wager, history: History, known: Known) -> History:
    """Adds the bets that the board implies: where only one action lets the betting go on, it must have been taken."""
    known_cards = sum(pile.cards for pile in wager.players_cards.piles if pile in known)
    while not wager.is_over(history) and wager.players_cards.cards_seen(len(history)) < known_cards:
        street = wager.streets[len(history)]
        onward = [action for action in street.actions if not wager.is_over((*history, action))]
        if len(onward) != 1:
            break
        history = (*history, *onward)
    return history


def _standing(pricer: Pricer, wager: Wager, paytable: str, known: Known, history: History) -> Standing:
    is_over = wager.is_over(history)
    hands = [
        evaluate_cards([card for pile in view.piles for card in known.get(pile, ())], view.ranking, view.ace_low)
        for view in wager.hands
    ]
    if wager.move:
        choices = card_choices_for(pricer, wager, paytable, {pile: hand_of(cards) for pile, cards in known.items()})
        endings = _endings(wager, choices[0].endings)
        return Standing(wager, paytable, hands, wager.streets[0], endings, {}, choices[0].value, card_choices=choices)
    if is_over and not wager.dealer:
        outcome = _settle(pricer, wager, paytable, known, folded=False, history=history)
        if outcome:
            return Standing(wager, paytable, hands, None, {_rows_in_words(wager, outcome.ending): 1}, {}, outcome.net)
    street = wager.street_reached(history)
    _check_board(wager, known, street, len(history))
    solution = pricer.solution(paytable)
    dealt = {pile: hand_of(cards) for pile, cards in known.items()}
    deals = solution.endings(history, dealt)
    endings = _endings(wager, deals)
    if is_over:
        _check_the_last_size(solution, history, dealt)
        won = sum(solution.payer.net(history, ending) * count for ending, count in deals.items() if count)
        return Standing(wager, paytable, hands, None, endings, {}, Fraction(won, sum(deals.values())))
    values = _action_values(solution, history, dealt)
    preferred_first = reversed(values) if wager.larger_on_a_tie else values
    chosen = best = max(preferred_first, key=values.__getitem__)
    if isinstance(pricer.options.strategy, Stated):
        asked = solution.decide(history, dealt)
        chosen = asked.actions[asked.choices[0]]
    return Standing(wager, paytable, hands, wager.streets[street], endings, values, values[best], best, chosen)


def _action_values(solution: Solution, history: History, dealt: Dealt) -> dict[Action, Fraction]:
    """Values each action. Where any size up to a limit may be staked, it values the first few whole sizes too."""
    least = ceil(solution.wager.streets[len(history)].sizes[0])
    whole_sizes = [Fraction(size) for size in range(least, least + MAX_SIZES_SHOWN)]
    ((_, values),) = solution.action_values(history, dealt, whole_sizes)
    return values.in_one(0)


def _check_the_last_size(solution: Solution, history: History, dealt: Dealt) -> None:
    street = solution.wager.streets[len(history) - 1]
    if street.up_to:
        most = max(action.size for action in _action_values(solution, history[:-1], dealt))
        if history[-1].size > most:
            raise OptionError(f"bets: with this hand the {street.name} is at most {spell(most)}")


def _check_board(wager: Wager, known: Known, street: int, bets: int) -> None:
    """Refuses a board that does not fit the number of bets made."""
    board = [pile for pile in wager.players_cards.piles if pile.holder == BOARD]
    given = sum(pile.cards for pile in board if pile in known)
    seen = sum(pile.cards for pile in board if pile.is_seen(street))
    is_dealt_on = given > seen and bets > street and wager.shares_a_board  # with no decision left
    if given != seen and not is_dealt_on:
        fix = "the earlier bets with --bets" if given > seen else "the board so far with --board"
        raise OptionError(
            f"after {bets} of the {len(wager.streets)} decisions, {seen} of the board's cards can be seen, "
            f"not {given}; give {fix}"
        )


def _endings(wager: Wager, deals: Mapping[Ending, int]) -> dict[str, int]:
    """Sums the deals by their result against the dealer, or else by paytable row with the losers last."""
    named: Counter[str] = Counter()
    if wager.dealer:
        for ending, count in deals.items():
            named[_against_the_dealer(wager, ending)] += count
        if not wager.shares_a_board and not wager.compares_when_missed:
            return dict(named)
        return {name: count for name, count in named.items() if count or name in RESULTS}
    for ending, count in reversed(list(deals.items())):
        named[_rows_in_words(wager, ending)] += count
    return {row: named[row] for row in sorted(named, key=lambda row: row == NO_ROW) if named[row]}


def _rows_in_words(wager: Wager, ending: Ending) -> str:
    rows = [hand.row(PAYTABLE) or NO_ROW for hand in ending.hands]
    if not wager.lines:
        return rows[0]
    return "; ".join(f"{line.name}: {row}" for line, row in zip(wager.lines, rows, strict=True))


def _against_the_dealer(wager: Wager, ending: Ending) -> str:
    if ending.dealer_qualifies:
        return ending.versus or NO_QUALIFY
    return f"{NO_QUALIFY} {ending.versus}" if wager.compares_when_missed else NO_QUALIFY


def _settle(
    pricer: Pricer, wager: Wager, paytable: str, known: Known, folded: bool, history: History = ()
) -> Outcome | None:
    """Settles a wager against its paytable, or gives None if it reads cards that are not known."""
    pays = wager.paytables[paytable]
    if not all(piles_read(hand, pays.rows) <= known.keys() for hand in wager.hands):
        return None
    dealt = {pile: hand_of(cards, wager.deck) for pile, cards in known.items()}
    if wager.streets:
        classifier = classifier_for(wager.hand, tuple(wager.tables(pays).items()))
        classes, indexes = classifier.classes_of(np.concatenate([together(dealt, hand.piles) for hand in wager.hands]))
        hands = tuple(classes[index] for index in indexes.tolist())
        ending = Ending(hands[0], lines=hands if wager.lines else ())
    else:
        (ending,), _ = reader_for(wager.hand, pays.rows).endings(Deals(dealt))
    return outcome_of(pricer.payer(wager, pays), history, ending._replace(folded=folded), deals=1)
