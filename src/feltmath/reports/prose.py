"""A game's rules in plain sentences, written from the rule file so that a variant reads true.

A sentence is left out where the rules do not settle its topic. The readings and the assumptions then give it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from feltmath.model.amounts import CURRENCIES, in_a_list, spell, spell_rate
from feltmath.model.bets import LOSES, PUSHES, Bet, ByHand, Due, History, Prize, Street
from feltmath.model.clauses import Is, is_only_natural_or_wild
from feltmath.model.deal import BOARD, DEALER, PLAYER, board_cards_in_words, places_seen_early
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.game import HOUSE, Game, Jackpot, Meter, Wager
from feltmath.model.schedules import PAYTABLE, ranges_of
from feltmath.model.settlement_words import due_in_words, subject_for
from feltmath.model.thresholds import Threshold
from feltmath.reports.move_prose import move_method, move_sentences

# The topics that these sentences answer in full, where the rules settle them.
TOPICS_TOLD = (
    *("deck", "ace_low", "two_straight_flushes", "two_rows", "losing_hand", "dealer_misses", "ties", "paid_by_hand"),
    *(
        "foul",
        "lowest_win",
        "play_size",
        "fold_forfeits",
        "pays",
        "max_payout",
        "max_total_payout",
        "reseeds",
        "at_least",
    ),
    *("below_the_seed", "replacement_resets", "fixed_prizes_from", "several_winners", "seats", "overflow"),
    *("money_prizes", "stakes", "meter_awards", "envy", "misdeal", "best_line"),
)


def _cards(count: int, what: str = "card") -> str:
    return f"one {what}" if count == 1 else f"{count} {what}s"


def _deck_sentences(deck: Deck) -> str:
    return "One standard deck of 52 cards is used." if deck == STANDARD_DECK else f"The cards are these. {deck.words}"


def deal_sentence(game: Game) -> str:
    in_play = {pile for wager in game.wagers.values() for pile in wager.piles}
    has_a_dealer = any(pile.holder == DEALER for pile in in_play)
    who = "The player and the dealer each receive" if has_a_dealer else "The player receives"
    board = game.main.players_cards.cards_of(BOARD) if game.main else 0
    shared = f", and the board has {board}" if board else ""
    is_stated = all(wager.is_stated("deck") for wager in game.wagers.values())
    deck = f"{_deck_sentences(game.deck)} " if is_stated else ""
    dealers = sum(pile.cards for pile in game.piles if pile.holder == DEALER)
    if has_a_dealer and dealers != game.cards:
        return f"{deck}The player receives {_cards(game.cards)}, and the dealer {dealers}."
    return f"{deck}{who} {_cards(game.cards)}{shared}."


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


def rule_sentences(game: Game, wager: Wager) -> Iterator[str]:
    yield from _stakes(wager)
    if wager.move:
        yield from move_sentences(wager, wager.move)
        yield from own_hands_in_words(wager)
        if wager.stub:
            yield " ".join(_paytable_sentences(wager))
    else:
        yield from _hands(wager)
        yield from _betting(game, wager)
    yield from _money_sentences(wager)


def _betting(game: Game, wager: Wager) -> Iterator[str]:
    if wager.streets and (early := places_seen_early(wager.piles)):
        yield f"The player sees {board_cards_in_words(early)} early, before the first decision."
    for number, street in enumerate(wager.streets):
        yield from _street(wager, number, street)
    if len(wager.streets) > 1 and wager.streets[0].ends_the_betting:
        yield "A player who has raised makes no more decisions."
    hidden = sum(pile.cards for pile in wager.players_cards.piles if pile.holder == BOARD and pile.seen_from is None)
    if wager.streets and hidden:
        yield f"The round ends with {_cards(hidden, 'more board card')}."
    yield from _bets_by_line(wager)
    for _, alike in groupby(wager.bets, key=lambda bet: bet.settlement):
        yield from _settlement(wager, list(alike))
    wins = [bet.settlement.win for bet in wager.bets if not bet.is_bonus]
    if all(win == ByHand(otherwise=LOSES) for win in wins):
        yield " ".join(_paytable_sentences(wager))
    elif not wager.dealer:
        yield "A bet that is paid by the paytable loses if the hand satisfies no row."
    elif not wager.is_stated("paid_by_hand") and any(PAYTABLE in bet.settlement.roles for bet in wager.bets):
        yield "A winning hand earns the odds in the paytable. Which bet they are paid on is left open."
    stands_alone = not (wager.streets or wager.follows_the_main_wager)
    if game.main and game.main.can_fold and stands_alone and wager.is_stated("fold_forfeits"):
        yield "It is settled even when the player folds."


def _money_sentences(wager: Wager) -> Iterator[str]:
    if wager.jackpot:
        yield from _meters(wager, wager.jackpot)
    else:
        yield from (sentence for topic, sentence in _envy_sentences(wager) if wager.is_stated(topic))
    if wager.commission:
        yield f"The house takes a commission of {spell_rate(wager.commission)} on wins."
    if wager.caps.each:
        yield f"No single bet wins more than {wager.money(wager.caps.each)}."
    if wager.caps.total:
        yield f"One hand wins at most {wager.money(wager.caps.total)} on these bets together."


def _bets_by_line(wager: Wager) -> Iterator[str]:
    hands: dict[int | None, str] = {number: f"the {line.name} hand" for number, line in enumerate(wager.lines)}
    if wager.lines and wager.is_stated("best_line"):
        hands[None] = "whichever hand pays it most"
    for line, hand in hands.items():
        if bets := [bet for bet in wager.bets if bet.line == line]:
            yield f"{subject_for(wager, bets)} is on {hand}."


def _paytable_sentences(wager: Wager) -> Iterator[str]:
    if wager.is_stated("two_straight_flushes") and wager.is_stated("two_rows"):
        yield "A hand is paid once, for the best row of the paytable that it satisfies."
    yield "A hand that satisfies no row loses."
    if wager.is_stated("pays"):
        if wager.for_one:
            yield 'Pays are "for 1": the stake is not returned.'
        else:
            yield 'Pays are "to 1": the stake is returned.'


def _times(wager: Wager, sizes: Sequence[Fraction]) -> str:
    if list(sizes) == [1]:
        return f"equal to the {wager.unit}"
    return f"{in_a_list([spell(size) for size in sizes], 'or')} times the {wager.unit}"


def _stakes(wager: Wager) -> Iterator[str]:
    jackpot, stake = wager.jackpot, ""
    if jackpot and not jackpot.is_assumed("stake"):
        stake = f" of {in_a_list(list(map(jackpot.money, jackpot.stakes)), 'or')}"
    early = [f"the {bet.name} ({_times(wager, [bet.units])})" for bet in wager.bets[1:] if bet.is_staked_at_once]
    early += [f"the {street.name}" for street in wager.streets if street.is_staked_early]
    made = in_a_list([f"The {wager.bets[0].name if wager.lines else wager.unit}{stake}", *early])
    yield f"{made} {'are' if early else 'is'} made before the deal."


def own_hands_in_words(wager: Wager) -> list[str]:
    schedules = [*wager.paytables.values(), *wager.bonuses.values(), *wager.limits.values()]
    sentences = []
    for name, clause in {name: clause for each in schedules for name, clause in each.rows.named}.items():
        if description := wager.descriptions.get(name):
            sentences.append(f'"{name}": {description.rstrip(".")}. That is, {clause.words}.')
        elif not is_only_natural_or_wild(clause) and not (isinstance(clause, Is) and clause.phrase.name == name):
            sentences.append(f'"{name}" means that {clause.words}.')
    return sentences


def _hands(wager: Wager) -> Iterator[str]:
    view = wager.hand
    tables = [paytable.rows for paytable in wager.paytables.values()]
    if wager.streets or any(rows.phrases or not rows.named for rows in tables):
        ace = ""
        if view.ranking.has_ace_switch and wager.is_stated("ace_low"):
            ace = " The ace is high or low." if view.ace_low else " The ace is high only."
        hands = [
            f"The {name} hand is the player's {_cards(own.cards_of(PLAYER))} and {board_cards_in_words(own.places)}."
            for name, own in wager.lines
        ]
        yield f"{' '.join(hands) or f'The hand is {view.words}.'} {view.ranking.order}{ace}"
    if view.contest and wager.is_stated("losing_hand"):
        yield "The losing hand is the weaker of the two, whether or not the dealer qualifies. A tie has none."
    yield from own_hands_in_words(wager)
    if wager.dealer:
        shown = wager.upcards
        yield f"The dealer shows {_cards(shown)}." if shown else "The dealer's cards are all face down."
    if threshold := wager.qualifier:
        if threshold.takes_any_hand(view.cards):
            yield "The dealer always qualifies."
        else:
            yield f"The dealer qualifies with {hand_in_words(threshold)} or better."


def _street(wager: Wager, number: int, street: Street) -> Iterator[str]:
    on_time = (pile for pile in wager.players_cards.piles if pile.holder == BOARD and not pile.is_seen_early)
    shown = sum(pile.cards for pile in on_time if pile.seen_from == number)
    is_more = number > 0 and wager.players_cards.cards_seen(number - 1) > wager.hand.cards_of(PLAYER)
    board_cards = _cards(shown, "more board card" if is_more else "board card")
    opening = f"After seeing {board_cards}, the" if shown else "The"
    sizes = _times(wager, street.sizes)
    if street.is_staked_early:
        yield f"{opening} player may take back the {street.name}, which is {sizes}."
    elif not street.up_to:
        yield f"{opening} player either {street.decline.name}s, or makes the {street.name}, {sizes}."
    else:
        yield f"{opening} player either {street.decline.name}s, or makes the {street.name}."
        yield from _limits(wager, street, street.up_to)


def _limits(wager: Wager, street: Street, role: str) -> Iterator[str]:
    view, limits = wager.hand, wager.limits[role]
    least = street.sizes[0]

    def sentence(opening: str, most: Fraction) -> str:
        if wager.is_stated("play_size"):
            size = f"exactly {spell(most)}" if most == least else f"from {spell(least)} to {spell(most)}"
        else:  # the rules give the limits, but do not say that any size between them is allowed
            size = f"at most {spell(most)}" if least == 1 else f"at least {spell(least)} and at most {spell(most)}"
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


def _settlement(wager: Wager, bets: list[Bet]) -> Iterator[str]:
    clauses = _clauses(wager, bets[0])
    if len(clauses) == 1 and wager.streets:
        yield f"{subject_for(wager, bets)}{clauses[0].removeprefix('it')}."
    elif len(clauses) > 1:  # a side bet that is simply paid by its paytable needs no sentence
        yield f"{subject_for(wager, bets)} is settled like this: {'; '.join(clauses)}."


def _clauses(wager: Wager, bet: Bet) -> list[str]:
    def it(due: Due) -> str:
        return f"it {due_in_words(wager, bet, due)}"

    win, tie, lose, dealer_misses, fold = bet.settlement
    clauses = []
    # Only the rule file's own line can make a fold cost less than the bet, or a tie do other than push.
    if fold is not None and (wager.is_stated("fold_forfeits") or (fold != LOSES and not bet.is_bonus)):
        clauses.append(f"if the player folds, {it(fold)}")
    if tie is None or lose is None or bet.is_bonus:
        return [*clauses, f"otherwise {it(win)}" if clauses else it(win)]
    if dealer_misses is not None and wager.dealer_can_miss:
        what = it(dealer_misses) if wager.is_stated("dealer_misses") else "see the readings"
        clauses.append(f"if the dealer does not qualify, {what}")
    clauses.append(f"if the player's hand is the better, {it(win) if wager.is_stated('paid_by_hand') else 'it wins'}")
    if wager.is_stated("ties") or tie != PUSHES:
        clauses.append(f"if the hands are equal, {it(tie)}")
    return [*clauses, f"if the dealer's hand is the better, {it(lose)}"]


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


def _meters(wager: Wager, jackpot: Jackpot) -> Iterator[str]:
    for clauses, alike in groupby(jackpot.meters.values(), key=lambda meter: _meter_clauses(jackpot, meter)):
        names = [meter.id for meter in alike]
        if clauses:
            subject = f"Meter {names[0]}" if len(names) == 1 else f"Each of meters {in_a_list(names)}"
            yield f"{subject} {in_a_list(clauses)}."
    yield from (sentence for topic, sentence in _meter_sentences(wager, jackpot) if wager.is_stated(topic))


def _meter_clauses(jackpot: Jackpot, meter: Meter) -> list[str]:
    """Words each of a meter's settings that the rules state."""
    clauses = {
        "seed": f"starts at {jackpot.money(meter.seed)}",
        "increment": f"rises by {spell_rate(meter.increment)} of every wager",
    }
    if meter.reserve:
        clauses["reserve"] = f"has a further {spell_rate(meter.reserve)} held in reserve"
    if meter.ceiling:
        clauses["ceiling"] = f"stops at {jackpot.money(meter.ceiling)}"
    return [words for key, words in clauses.items() if not jackpot.is_assumed("meters", meter.id, key)]


def _meter_sentences(wager: Wager, jackpot: Jackpot) -> Iterator[tuple[str, str]]:
    """Yields a topic and a sentence that is true only if the rules settle it. With the topic "", it always is."""
    awards = [award for paytable in wager.paytables.values() for award in paytable.values.values()]
    prizes = [award for award in awards if isinstance(award, Prize)]
    yield "reseeds", "When a meter is won whole, the house resets it to its seed."
    if any(prize.share < 1 for prize in prizes):
        yield "below_the_seed", "A share that is won comes off the meter."
    if any(prize.replaceable for prize in prizes):
        after = "resets the meter" if jackpot.replacement_resets else "is paid by the house, and the meter stands"
        yield "", "Where the paytable says so, a larger meter is awarded in place of the fixed prize."
        yield "replacement_resets", f"That award {after}."
    if jackpot.round_up_to:
        step = jackpot.money(jackpot.round_up_to)
        yield "", f"An award from a meter is rounded up to the next {step}, at the house's cost."
    funder = "the house" if jackpot.fixed_prizes_from == HOUSE else f"meter {jackpot.fixed_prizes_from}"
    yield "fixed_prizes_from", f"Fixed prizes are paid by {funder}."
    if jackpot.seats > 1:
        order = "the first left of the dealer takes it, and each later one the seed"
        yield "several_winners", f"If several players win a meter whole, {order}."
        yield "seats", f"A table has up to {jackpot.seats} seats."
    for meter in jackpot.meters.values():
        if meter.ceiling:
            rest = "waits, and goes on the meter when an award makes room" if meter.carries else "is kept by the house"
            yield "overflow", f"What would pass meter {meter.id}'s ceiling {rest}."
    if any(prize.at_least for prize in prizes):
        yield "at_least", "Where a share has a least amount, the house pays the difference."
    if any(prize.amount and prize.multiple is None for prize in prizes):
        yield (
            "money_prizes",
            f"A prize in {CURRENCIES[wager.currency]}s is that much money, and not a multiple of the stake.",
        )
    if len(jackpot.stakes) > 1:
        yield "", f"Stakes of {in_a_list(list(map(jackpot.money, jackpot.stakes)))} feed the same meters."
        yield "stakes", f"The mix of stakes is {jackpot.mix_in_words}."
        won = "A smaller stake wins that much less" if jackpot.awards_by_stake else "Any stake wins the whole"
        yield "meter_awards", f"{won} of a meter."
    yield from _envy_sentences(wager)
    yield "misdeal", "A misdeal voids all hands and pays."


def _envy_sentences(wager: Wager) -> Iterator[tuple[str, str]]:
    if wager.envy:
        yield "", f"The envy prizes are {wager.envy.in_words(wager.currency)}."
        yield "envy", "The house pays them, to each other player who made the wager."
