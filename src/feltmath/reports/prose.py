"""A game's rules in plain sentences, written from the rule file so that a variant reads true."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from feltmath.rules.amounts import money, spell, spell_rate
from feltmath.rules.bonus import BOTH_HANDS, OWN_HAND, WITH_UPCARD
from feltmath.rules.model import HOUSE, AntePlay, BonusWager, Game, Progressive, SideBet, Wager


def pay_text(net: Fraction, for_one: bool = False) -> str:
    if for_one or net < 0:
        return f"{spell(net + 1, True)} for 1"
    return f"{net.numerator:,} to {net.denominator:,}" if net else "push"


def _listed(items: Sequence[str]) -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def deal_sentence(game: Game) -> str:
    who = "The player and the dealer each receive" if game.main else "The player receives"
    return f"One standard deck of 52 cards is shuffled before every round. {who} {game.cards} cards."


def rule_sentences(game: Game, wager: Wager) -> list[str]:
    sentences = list(_main(wager) if isinstance(wager, AntePlay) else ())
    if isinstance(wager, BonusWager):
        sentences += _bonus(wager, game)
    if isinstance(wager, Progressive):
        sentences += _progressive(wager)
    if isinstance(wager, AntePlay | SideBet) and wager.max_payout:
        sentences.append(f"No single wager wins more than {money(wager.max_payout)}.")
    return sentences


def _main(wager: AntePlay) -> Iterator[str]:
    yield "The player makes an ante before the deal."
    yield "One of the dealer's cards is dealt face up." if wager.upcard else "The dealer's cards are all face down."
    yield wager.ranking.order
    yield "The player either folds, losing the ante, or makes a Play wager."
    limits = [
        (limit, list(run)) for limit, run in groupby(reversed(list(wager.max_play)), key=wager.max_play.__getitem__)
    ]
    for limit, hands in limits:
        size = (
            f"exactly {spell(limit)}" if limit == wager.min_play else f"from {spell(wager.min_play)} to {spell(limit)}"
        )
        which = f"a {hands[0]}" if len(hands) == 1 else f"any hand from a {hands[0]} to a {hands[-1]}"
        opening = "The Play wager" if len(limits) == 1 else f"With {which}, the Play wager"
        yield f"{opening} is {size} times the ante.".replace("exactly 1 times", "equal to")
    if wager.qualifier.faces or wager.qualifier.category != list(wager.max_play)[-1]:
        yield (
            f"The dealer qualifies with {wager.qualifier} or better. Otherwise the ante wins 1 to 1 and the Play "
            "wager is returned."
        )
    else:
        yield "The dealer always qualifies."
    pays = {wager.pay(table, category) for table in wager.paytables.values() for category in wager.max_play}
    paid = pay_text(min(pays)) if len(pays) == 1 and 0 not in pays else "by the paytable"
    yield (
        f"When the dealer qualifies, the hands are compared. The better player hand wins 1 to 1 on the ante and is "
        f"paid {paid} on the Play wager. The worse one loses both. Equal hands push."
    )
    if wager.ante_bonus:
        bonuses = _listed(
            [f"{hand} {pay_text(wager.bonus(hand))}" for hand in wager.max_play if wager.bonus(hand)] or ["none"]
        )
        yield f"A player who plays is also paid a bonus on the ante, win or lose: {bonuses}."


def _bonus(wager: BonusWager, game: Game) -> Iterator[str]:
    cards = {
        OWN_HAND: f"the player's {game.cards} cards",
        WITH_UPCARD: f"the player's {game.cards} cards and the dealer's upcard",
        BOTH_HANDS: f"the player's {game.cards} cards and the dealer's {game.cards} together",
    }
    stake = f" of {money(wager.stake)}" if isinstance(wager, Progressive) else ""
    yield f"This wager{stake} is made before the deal, and is judged on {cards[wager.uses]}."
    ace = (" The ace is high or low." if wager.ace_low else " The ace is high only.") * wager.ranking.has_ace_switch
    yield wager.ranking.order + ace
    kept = 'Pays are "for 1": the stake is not returned' if wager.for_one else 'Pays are "to 1": the stake is returned'
    yield f"A hand is paid once, for the best row of the paytable that it satisfies. Any other hand loses. {kept}."
    if game.main:
        yield "A fold forfeits this wager." if wager.fold_forfeits else "It is settled even when the player folds."


def _progressive(wager: Progressive) -> Iterator[str]:
    for (seed, increment, reserve), alike in groupby(
        wager.meters.values(), key=lambda m: (m.seed, m.increment, m.reserve)
    ):
        names = [meter.id for meter in alike]
        subject = f"Meter {names[0]}" if len(names) == 1 else f"Each of meters {_listed(names)}"
        held = f" A further {spell_rate(reserve)} is held in reserve for it." if reserve else ""
        yield f"{subject} starts at {money(seed)} and rises by {spell_rate(increment)} of every wager.{held}"
    if wager.assumed:
        assumed = _listed([f"the {key[-1]}" for key, _ in wager.assumed])
        yield f"Assumed here, and not given by the game's rules: {assumed}."
    yield "When a meter is won whole, the house resets it to its seed."
    if any(prize.share < 1 for prize in wager.prizes):
        yield "A share that is won comes off the meter."
    if any(prize.replaceable for prize in wager.prizes):
        after = "resets the meter" if wager.replacement_resets else "is paid by the house, and the meter stands"
        yield f"Where the paytable says so, a larger meter is awarded in place of the fixed prize. That award {after}."
    if wager.round_up_to:
        yield f"An award from a meter is rounded up to the next {money(wager.round_up_to)}, at the house's cost."
    funder = "the house" if wager.fixed_prizes_from == HOUSE else f"meter {wager.fixed_prizes_from}"
    yield f"Fixed prizes are paid by {funder}."
    if wager.seats > 1:
        yield f"Of up to {wager.seats} seats, the first with a royal flush takes the meter, a later one the seed."
