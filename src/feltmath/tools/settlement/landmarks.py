"""The deals that the settlement test tries first: the rare and the borderline, and then shuffled ones."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random

import numpy as np

from feltmath.counting.arrays import cards_in, every_hand, hand_of
from feltmath.counting.counters import counter_for
from feltmath.counting.evaluator import Evaluator, evaluator_for
from feltmath.model.cards import SUITS
from feltmath.model.clauses import Is, atoms_in, views_in
from feltmath.model.deal import DEALER, PLAYER, Pile, View
from feltmath.model.decks import with_suits
from feltmath.model.game import Game, Wager
from feltmath.model.phrases import Phrase, whole_category
from feltmath.returns.pricer import Pricer
from feltmath.tools.samples import Cards, Sampler
from feltmath.tools.settlement.hand_lists import CardRows

HANDS_FOR_EACH_LANDMARK = 16
BOARDS_FOR_EACH_LANDMARK = 8
MAX_EXAMPLES = 20_000

Piles = Mapping[Pile, Cards]


def card_deals(pricer: Pricer, wager: Wager, paytable: str, shuffled: int, seed: int) -> CardRows:
    """Gives the rare and borderline deals, then `shuffled` random ones. Each has the game's piles in order."""
    deals = _dealt_piles(pricer, wager, paytable, shuffled, seed)
    return np.array([[card for cards in piles.values() for card in cards] for piles in deals], np.intp)


def _dealt_piles(pricer: Pricer, wager: Wager, paytable: str, shuffled: int, seed: int) -> Iterator[Piles]:
    every_pile = pricer.game.piles
    random = Random(int(seed))
    tables = wager.tables(wager.paytables[paytable])
    clauses = [clause for rows in tables.values() for _, clause in rows.named]
    atoms = [atom for clause in clauses for atom in atoms_in(clause)]
    phrases = [phrase for rows in tables.values() for phrase in rows.phrases]
    phrases += [atom.phrase for atom in atoms if isinstance(atom, Is) and atom.view.ranking == wager.hand.ranking]
    has_own_hands = not wager.streets and bool(atoms or wager.hand.contest)
    if has_own_hands:
        examples = list(counter_for(wager, tuple(tables.items()), pricer.workers).examples())
        # With conditions on colours and single cards, it matters which suit is which.
        suit_permutations = wager.deck.suit_permutations
        deals = [_with_suits_permuted(piles, suits) for piles in examples for suits in suit_permutations]
        for piles in random.sample(deals, min(len(deals), MAX_EXAMPLES)):
            yield _filled_out(piles, pricer.game, random)
        if examples:
            yield from (_filled_out({}, pricer.game, random) for _ in range(shuffled))
            return
    view, dealer = wager.hand, wager.dealer
    if has_own_hands and any(
        pile.holder == DEALER for pile in wager.piles
    ):  # the counter had no examples, so the landmarks are those of both whole hands
        views = [view, *(each for atom in atoms for each in views_in(atom))]
        contests = [each.contest for each in views if each.contest]
        ranking = contests[0].ranking if contests else view.ranking
        view = View(tuple(pile for pile in every_pile if pile.holder != DEALER), ranking)
        dealer = View(tuple(pile for pile in every_pile if pile.holder != PLAYER), ranking)
    thresholds = [wager.qualifier.strength] if wager.qualifier else []
    evaluator = evaluator_for(view.ranking, view.cards, view.ace_low)
    sampler = Sampler(evaluator, seed, [*thresholds, *_row_thresholds(view, phrases)])
    if dealer and set(dealer.piles) & set(view.piles):
        deals = [
            *_board_deals(sampler, evaluator, view, dealer, thresholds),
            *_board_deals(sampler, evaluator, dealer, view, thresholds),
        ]
    elif wager.lines:
        deals = [deal for hand in wager.hands for deal in _landmark_deals(sampler, None, hand, every_pile)]
    else:
        dealers = sampler if dealer else None
        if dealer and dealer.cards != view.cards:
            dealers = Sampler(evaluator_for(view.ranking, dealer.cards), seed, thresholds, also=sampler.strengths)
        deals = list(_landmark_deals(sampler, dealers, view, every_pile))
    deals += (_in_piles(sampler.shuffled(sum(pile.cards for pile in every_pile)), every_pile) for _ in range(shuffled))
    # Where a row names a suit, every deal is tried with each suit in each part.
    turns = len(SUITS) if any(phrase.suit for phrase in phrases) else 1
    for turn in range(turns):
        suits = [(suit + turn) % len(SUITS) for suit in range(len(SUITS))]
        yield from (_with_suits_permuted({pile: piles[pile] for pile in every_pile}, suits) for piles in deals)


def _row_thresholds(view: View, phrases: Sequence[Phrase]) -> Iterator[int]:
    """Yields the strengths inside a category at which a row starts or ends."""
    for hands in (phrase.hands for phrase in phrases):
        whole = whole_category(view.ranking, hands.category)
        yield from (end for end in (hands.weakest, hands.beyond) if end not in (whole.weakest, whole.beyond))


def _landmark_deals(
    sampler: Sampler, dealers: Sampler | None, view: View, every_pile: Sequence[Pile]
) -> Iterator[Piles]:
    """Deals each landmark against each other and the near ties, or with no dealer, several times on its own."""
    others = [pile for pile in every_pile if pile not in view.piles]
    pairs: list[tuple[int, int | None]]
    if dealers:
        near_ties = [*sampler.near_ties, *((theirs, mine) for mine, theirs in sampler.near_ties)]
        pairs = [*product(sampler.landmarks, dealers.landmarks), *near_ties]
    else:
        pairs = [(mine, None) for mine in sampler.landmarks for _ in range(HANDS_FOR_EACH_LANDMARK)]
    for mine, theirs in pairs:
        held = sampler.hand(mine) or ()
        if not held:  # only the dealer's hand can have that strength
            continue
        cards_left = sum(pile.cards for pile in others)
        rest = sampler.shuffled(cards_left, held) if theirs is None or not dealers else dealers.hand(theirs, held)
        if rest is not None:
            yield _in_piles(held + rest, [*view.piles, *others])


def _board_deals(
    sampler: Sampler, evaluator: Evaluator, view: View, opponent: View, thresholds: list[int]
) -> Iterator[Piles]:
    """Deals each landmark to `view`, against several hands for `opponent` on the same board.

    Those are the worst and the best that the board allows, and the nearest to each threshold. The landmark is a
    threshold too, which gives the ties and the near ties.
    """
    others = [pile for pile in opponent.piles if pile not in view.piles]
    holes = every_hand(sum(pile.cards for pile in others), view.deck)
    for strength in sampler.landmarks * BOARDS_FOR_EACH_LANDMARK:
        held = sampler.hand(strength) or ()
        piles = _in_piles(held, view.piles)
        board = hand_of(card for pile in opponent.piles for card in piles.get(pile, ()))
        free = holes[(holes & hand_of(held)) == 0]
        theirs, examples = np.unique(evaluator.strengths(free | board), return_index=True)
        crossings = np.searchsorted(theirs, [strength, *thresholds]).tolist()
        near = [index + step for index in crossings for step in (-1, 0, 1)]
        for index in sorted({0, len(theirs) - 1, *near}.intersection(range(len(theirs)))):
            yield {**piles, **_in_piles(cards_in(int(free[examples[index]])), others)}


def _with_suits_permuted(piles: Piles, suits: Sequence[int]) -> Piles:
    return {pile: with_suits(cards, suits) for pile, cards in piles.items()}


def _filled_out(known: Piles, game: Game, random: Random) -> Piles:
    """Deals at random the piles that are not known."""
    every_pile = game.piles
    taken = {card for cards in known.values() for card in cards}
    missing = [pile for pile in every_pile if pile not in known]
    rest = random.sample([card for card in game.deck.cards if card not in taken], sum(pile.cards for pile in missing))
    dealt = {**known, **_in_piles(tuple(rest), missing)}
    return {pile: dealt[pile] for pile in every_pile}


def _in_piles(cards: Cards, piles: Sequence[Pile]) -> Piles:
    remaining = iter(cards)
    return {pile: tuple(next(remaining) for _ in range(pile.cards)) for pile in piles}
