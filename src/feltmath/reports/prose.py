"""A game's rules in plain sentences, written from the rule file so that a variant reads true."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from feltmath.model.amounts import in_a_list, spell, spell_rate
from feltmath.model.bets import LOSES, ByHand, History, Street
from feltmath.model.clauses import Clause, Is, is_only_natural_or_wild
from feltmath.model.deal import BOARD, DEALER, PLAYER, board_cards_in_words, places_seen_early
from feltmath.model.game import Game, Jackpot, Meter, Reading, Wager
from feltmath.model.key_paths import WAGER_DEPTH
from feltmath.model.schedules import ranges_of
from feltmath.model.settlement_words import subject_for
from feltmath.model.thresholds import Threshold
from feltmath.reports.move_prose import move_method, move_sentences

# The topics of the readings that are rules of play, in the order in which a dealer meets them. The others are about
# the analysis, or are answered by the table of bets and endings.
ON_HANDS = (
    *("wild_cards", "natural", "low_straight", "wheel", "missing_ranks", "ace_low", "two_straight_flushes"),
    *("equal_suits", "losing_hand"),
)
ON_THE_SHOWDOWN = ("long_flush", "board_qualifies", "ties", "draw")
ON_PAYS = (
    *("best_line", "two_rows", "fold_forfeits", "pays", "money_pays", "money_prizes", "commission", "max_payout"),
    *("max_total_payout", "own_contribution", "reseeds", "below_the_seed", "fixed_prizes_from", "or_meter"),
    *("replacement_resets", "at_least", "overflow", "reserve", "several_winners", "seats", "meter_awards", "envy"),
    "misdeal",
)


class Rule(NamedTuple):
    """A sentence of the rules, with the readings that it rests on."""

    text: str
    readings: Sequence[Reading] = ()


def readings_about(wager: Wager, *topics: str) -> list[Reading]:
    return [reading for topic in topics for reading in wager.readings if reading.topic == topic]


def _answers(wager: Wager, topics: Sequence[str]) -> Iterator[Rule]:
    return (Rule(reading.answer, [reading]) for reading in readings_about(wager, *topics))


def _cards(count: int, what: str = "card") -> str:
    return f"one {what}" if count == 1 else f"{count} {what}s"


def dealing_rules(game: Game) -> Iterator[Rule]:
    about_the_deck = [reading for wager in game.wagers.values() for reading in readings_about(wager, "deck")]
    yield Rule(game.deck.words, about_the_deck[:1])
    in_play = {pile for wager in game.wagers.values() for pile in wager.piles}
    has_a_dealer = any(pile.holder == DEALER for pile in in_play)
    dealers = sum(pile.cards for pile in game.piles if pile.holder == DEALER)
    if not has_a_dealer and not game.main:  # such cards can come from another game, as they do in 21+3
        yield Rule(f"A hand is {_cards(game.cards)}.")
    elif has_a_dealer and dealers == game.cards:
        yield Rule(f"The player and the dealer are each dealt {_cards(game.cards)}.")
    else:
        yield Rule(f"The player is dealt {_cards(game.cards)}{f', and the dealer {dealers}' if has_a_dealer else ''}.")
    if board := game.main.players_cards.cards_of(BOARD) if game.main else 0:
        yield Rule(f"The board has {_cards(board)}, dealt face down.")
    if game.main and game.main.dealer:
        shown = game.main.upcards
        yield Rule(f"The dealer shows {_cards(shown)}." if shown else "The dealer's cards are all face down.")


def deal_in_words(cards: Mapping[str, Sequence[str]], history: History) -> str:
    """Describes one deal, from the cards of each holder and the player's actions."""
    openings = {PLAYER: "The player is dealt", BOARD: "The board is", DEALER: "The dealer has"}
    sentences = [f"{opening} {' '.join(cards[holder])}." for holder, opening in openings.items() if holder in cards]
    if history:
        sentences.append(f"The player chose to {', then '.join(action.name for action in history)}.")
    return " ".join(sentences)


def hand_in_words(hand: Threshold) -> str:
    words = str(hand)
    if re.fullmatch(r"\d-card \S+", words) and hand.faces:
        words += " flush"
    return f"a {words}" if re.match(r"\d-card|pair|straight|flush|full|royal", words) else words


def wager_rules(wager: Wager) -> Iterator[Rule]:
    """Tells how a wager is made, played and paid. How each bet of a main wager is settled is left to a table."""
    yield from _stakes(wager)
    yield from map(Rule, move_sentences(wager, wager.move) if wager.move else _hands(wager))
    yield from _answers(wager, ON_HANDS)
    yield from map(Rule, own_hands_in_words(wager))
    if any("mini royal" in row for paytable in wager.paytables.values() for row in paytable.values):
        yield Rule("A mini royal is A-K-Q of one suit.")
    if not wager.move:
        yield from _betting(wager)
        yield from map(Rule, _qualifying(wager))
    yield from _answers(wager, ON_THE_SHOWDOWN)
    yield from map(Rule, _bets_by_line(wager))
    yield from map(Rule, _paytable_sentences(wager))
    if wager.jackpot:
        yield from _meters(wager, wager.jackpot)
    yield from _answers(wager, ON_PAYS)


def _betting(wager: Wager) -> Iterator[Rule]:
    if wager.streets and (early := places_seen_early(wager.piles)):
        yield Rule(f"The player sees {board_cards_in_words(early)} early, before the first decision.")
    for number, street in enumerate(wager.streets):
        yield Rule(_street(wager, number, street))
        if street.up_to:
            yield Rule(" ".join(_limits(wager, street, street.up_to)), readings_about(wager, "play_size"))
    if len(wager.streets) > 1 and wager.streets[0].ends_the_betting:
        yield Rule("A player who has raised makes no more decisions.")
    hidden = sum(pile.cards for pile in wager.players_cards.piles if pile.holder == BOARD and pile.seen_from is None)
    if wager.streets and hidden:
        yield Rule(f"After the last decision, the rest of the board is shown ({_cards(hidden)}).")


def _qualifying(wager: Wager) -> Iterator[str]:
    if wager.qualifier and wager.dealer_can_miss:
        yield f"The dealer then shows the hand, and qualifies with {hand_in_words(wager.qualifier)} or better."
    elif wager.dealer:
        yield "The dealer then shows the hand, and always qualifies."


def _bets_by_line(wager: Wager) -> Iterator[str]:
    for number, line in enumerate(wager.lines):
        if bets := [bet for bet in wager.bets if bet.line == number]:
            yield f"{subject_for(wager, bets)} is on the {line.name} hand."


def _paytable_sentences(wager: Wager) -> Iterator[str]:
    if wager.dealer:
        return
    yield "A hand is paid once, for the best row of the paytable that it makes."
    if all(bet.settlement.win == ByHand(otherwise=LOSES) for bet in wager.bets if not bet.is_bonus):
        yield "A hand that makes none of those rows loses."
    if not wager.jackpot:
        yield (
            'Pays are "for 1": the stake is not returned.'
            if wager.for_one
            else 'Pays are "to 1": the stake is returned.'
        )


def _times(wager: Wager, sizes: Sequence[Fraction]) -> str:
    if list(sizes) == [1]:
        return f"equal to the {wager.unit}"
    return f"{in_a_list([spell(size) for size in sizes], 'or')} times the {wager.unit}"


def _stakes(wager: Wager) -> Iterator[Rule]:
    jackpot = wager.jackpot
    stake = f" of {in_a_list(list(map(jackpot.money, jackpot.stakes)), 'or')}" if jackpot else ""
    assumed = readings_about(wager, "inputs") if jackpot and jackpot.is_assumed("stake") else []
    early = [
        f"the {bet.name} ({'of the same size' if bet.units == 1 else _times(wager, [bet.units])})"
        for bet in wager.bets[1:]
        if bet.is_staked_at_once
    ]
    early += [f"the {street.name}" for street in wager.streets if street.is_staked_early]
    made = in_a_list([f"The {wager.bets[0].name if wager.lines else wager.unit}{stake}", *early])
    yield Rule(f"{made} {'are' if early else 'is'} made before the deal.", assumed)


def inherited_rows(wager: Wager) -> Iterator[str]:
    for table, rows in wager.inherited.items():
        yield f"In {table}, these rows are inherited from the game that this one extends: {in_a_list(list(rows))}."


def own_hands_of(wager: Wager) -> dict[str, Clause]:
    schedules = [*wager.paytables.values(), *wager.bonuses.values(), *wager.limits.values()]
    return {name: clause for each in schedules for name, clause in each.rows.named}


def own_hands_in_words(wager: Wager) -> list[str]:
    """Says what each of a wager's own hands is: in its author's words where there are any, or else by its tests."""
    sentences = []
    for name, clause in own_hands_of(wager).items():
        if description := wager.descriptions.get(name):
            sentences.append(f'"{name}": {description.rstrip(".")}.')
        elif not is_only_natural_or_wild(clause) and not (isinstance(clause, Is) and clause.phrase.name == name):
            sentences.append(f'"{name}" means that {clause.words}.')
    return sentences


def described_hands_as_counted(wager: Wager) -> list[str]:
    """Gives the tests behind each hand that its author has described, so that a reader can compare the two."""
    described = {name: clause for name, clause in own_hands_of(wager).items() if name in wager.descriptions}
    return [f'A deal is counted as "{name}" when {clause.words}.' for name, clause in described.items()]


def _hands(wager: Wager) -> Iterator[str]:
    view = wager.hand
    tables = [paytable.rows for paytable in wager.paytables.values()]
    if wager.streets or any(rows.phrases or not rows.named for rows in tables):
        hands = [
            f"The {name} hand is the player's {_cards(own.cards_of(PLAYER))} and {board_cards_in_words(own.places)}."
            for name, own in wager.lines
        ]
        yield " ".join(hands) or f"The hand is made from {view.words}."
        if view.cards in view.ranking.cards:
            yield view.ranking.order


def _street(wager: Wager, number: int, street: Street) -> str:
    on_time = (pile for pile in wager.players_cards.piles if pile.holder == BOARD and not pile.is_seen_early)
    shown = sum(pile.cards for pile in on_time if pile.seen_from == number)
    is_more = number > 0 and wager.players_cards.cards_seen(number - 1) > wager.hand.cards_of(PLAYER)
    board_cards = _cards(shown, "more board card" if is_more else "board card")
    opening = f"After seeing {board_cards}, the" if shown else "The"
    sizes = _times(wager, street.sizes)
    if street.is_staked_early:
        return f"{opening} player may take back the {street.name}, which is {sizes}."
    size = "" if street.up_to else f", which is {sizes}"
    return f"{opening} player either {street.decline.name}s, or makes the {street.name}{size}."


def _limits(wager: Wager, street: Street, role: str) -> Iterator[str]:
    view, limits = wager.hand, wager.limits[role]
    least = street.sizes[0]

    def sentence(opening: str, most: Fraction) -> str:
        size = f"exactly {spell(most)}" if most == least else f"from {spell(least)} to {spell(most)}"
        return f"{opening} {street.name} is {size} times the {wager.unit}.".replace("exactly 1 times", "equal to")

    rising = ranges_of(view.ranking, view.cards, [limits.rows])
    by_limit = groupby(rising, key=lambda hands: limits.values[str(limits.rows.sure_row(hands))])
    runs = [(most, [hands.name for hands in run]) for most, run in by_limit]
    for most, names in runs:
        hands = [name if name.endswith("or better") else f"a {name}" for name in names]
        which = " or ".join(hands) if len(hands) <= 2 else f"any hand from {hands[0]} to {hands[-1]}"
        reaches_the_top = names[-1] == rising[-1].name
        if reaches_the_top and names[0].endswith("or better"):
            which = hands[0]
        yield sentence("The" if len(runs) == 1 else f"With {which}, the", most)
    for name in [*(row.name for row in limits.rows.phrases if row.suit), *dict(limits.rows.named)]:
        yield sentence(f"With a {name}, the", limits.values[name])


def method_sentences(game: Game) -> Iterator[str]:
    yield (
        "Every count in a return table is a whole number of equally likely deals. None is sampled. Returns are exact "
        "fractions, rounded only when printed."
    )
    if game.deck.is_a_shoe:
        yield "Each different hand is counted once, with the number of ways in which the packs can deal it."
    elif game.deck.treats_suits_alike:
        yield "Hands that differ only by a relabelling of the suits are counted once, with a weight."
    main = game.main
    if main and main.move:
        yield move_method(main.move)
    elif main and main.shares_a_board:
        yield (
            "For every hole hand on every whole board, the dealer hands that miss the qualifier, lose, tie and win are "
            "counted from the cards left in the deck. An earlier decision is worth the sum over the boards to come."
        )
    elif main and main.dealer:
        how = "one suit at a time" if main.hand.ranking.by_length else "by rank pattern, with a correction for flushes"
        if not main.hand.ranking.is_built_in:
            how = "by inclusion and exclusion over the player's cards"
        seen = "hand and all that the dealer can show" if main.upcards else "hand"
        yield (
            f"For every {seen}, the dealer hands that do not qualify, lose, tie and win are counted from the cards "
            f"left in the deck, {how}."
        )
    elif main:
        yield "For every set of cards that the player can see, the final hands that it can become are counted."
    if main:
        order = " It works from the last decision back to the first." if len(main.streets) > 1 else ""
        yield f"The optimal strategy takes the action of greatest exact value, found afresh for each paytable.{order}"
    if any(wager.jackpot for wager in game.wagers.values()):
        yield "A progressive's long run is solved from the stationary distribution of each meter."


def _meters(wager: Wager, jackpot: Jackpot) -> Iterator[Rule]:
    is_assumed = any("meters" in key[WAGER_DEPTH:] for key, _ in jackpot.assumed)
    for clauses, alike in groupby(jackpot.meters.values(), key=lambda meter: _meter_clauses(jackpot, meter)):
        names = [meter.id for meter in alike]
        subject = f"Meter {names[0]}" if len(names) == 1 else f"Each of meters {in_a_list(names)}"
        yield Rule(f"{subject} {in_a_list(clauses)}.", readings_about(wager, "inputs") if is_assumed else ())
    if len(jackpot.stakes) > 1:
        yield Rule(f"Stakes of {in_a_list(list(map(jackpot.money, jackpot.stakes)))} feed the same meters.")
    if jackpot.round_up_to:
        step = jackpot.money(jackpot.round_up_to)
        yield Rule(f"An award from a meter is rounded up to the next {step}, at the house's cost.")


def _meter_clauses(jackpot: Jackpot, meter: Meter) -> list[str]:
    clauses = [
        f"has a seed of {jackpot.money(meter.seed)}",
        f"rises by {spell_rate(meter.increment)} of each stake on this wager",
    ]
    if meter.reserve:
        clauses.append(f"has a further {spell_rate(meter.reserve)} held in reserve")
    if meter.ceiling:
        clauses.append(f"stops at {jackpot.money(meter.ceiling)}")
    return clauses
