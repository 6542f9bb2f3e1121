"""The cards that a game is dealt from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from math import comb

from feltmath.errors import CardError
from feltmath.model.amounts import in_a_list
from feltmath.model.cards import ACE, DEUCE, JOKER, SUITS, Cards, card_name, cards_given, face_name

EVERY_FACE = tuple(range(DEUCE, ACE + 1))
SuitPermutation = tuple[int, ...]  # the suit that each suit becomes


@dataclass(frozen=True)
class Deck:
    """One or more packs that are all alike, shuffled together before each round."""

    faces: tuple[int, ...] = EVERY_FACE  # rising; a pack has each in all four suits
    jokers: int = 0  # in each pack
    wild: frozenset[int] = frozenset()  # the cards that are wild besides the jokers
    packs: int = 1
    joker_is_a_bug: bool = False  # it is then an ace, unless it completes a straight or a flush
    is_natural: bool = False  # a wild card is then only what is printed on it, and a joker is no card at all

    @cached_property
    def cards(self) -> tuple[int, ...]:
        """Lists every card, rising. In one pack each joker has a number of its own; in several, numbers repeat."""
        ordinary = [len(SUITS) * (face - DEUCE) + suit for face in self.faces for suit in range(len(SUITS))]
        jokers = [JOKER] * self.jokers if self.is_a_shoe else range(JOKER, JOKER + self.jokers)
        return tuple(sorted([*ordinary, *jokers] * self.packs))

    @cached_property
    def copies(self) -> Counter[int]:
        return Counter(self.cards)

    @property
    def size(self) -> int:
        return len(self.cards)

    @property
    def is_a_shoe(self) -> bool:
        """Says whether it has several packs, so that a hand can hold the same card twice."""
        return self.packs > 1

    @cached_property
    def wild_cards(self) -> frozenset[int]:
        """Gives the cards that can stand for others, jokers included."""
        return frozenset() if self.is_natural else self.wild | {card for card in self.cards if card >= JOKER}

    @property
    def wilds(self) -> int:
        return sum(self.copies[card] for card in self.wild_cards)

    @cached_property
    def suit_permutations(self) -> tuple[SuitPermutation, ...]:
        """Lists the ways to exchange the suits that turn every wild card into a wild card."""
        every_way = permutations(range(len(SUITS)))
        return tuple(suits for suits in every_way if set(with_suits(self.wild, suits)) == self.wild)

    @property
    def treats_suits_alike(self) -> bool:
        return len(self.wild) == len(SUITS) * len({card // len(SUITS) for card in self.wild})

    def ways_to_deal(self, sizes: Iterable[int]) -> int:
        """Counts the ways to deal a set of cards of each size, one after another."""
        deals, left = 1, self.size
        for cards in sizes:
            deals *= comb(left, cards)
            left -= cards
        return deals

    @property
    def words(self) -> str:
        """Describes it in whole sentences."""
        in_a_pack = self.size // self.packs
        is_standard = self.faces == EVERY_FACE
        packs = "one deck" if self.packs == 1 else f"{self.packs} packs, shuffled together before each round, each"
        if is_standard and not self.jokers and not self.is_a_shoe:
            sentences = [f"The game uses one standard deck of {in_a_pack} cards."]
        elif is_standard and not self.jokers:
            sentences = [f"The game uses {self.packs} standard packs, shuffled together before each round."]
        else:
            ordinary = "the standard cards" if is_standard else f"{ranks_in_words(self.faces)} in each suit"
            jokers = {0: "", 1: ", and a joker"}.get(self.jokers, f", and {self.jokers} jokers")
            sentences = [f"The game uses {packs} of {in_a_pack} cards: {ordinary}{jokers}."]
        if self.joker_is_a_bug:
            sentences.append("A joker is an ace, or any card that completes a straight, a flush or a straight flush.")
        elif self.wild_cards:
            sentences.append(f"The wild {'card is' if self.wilds == 1 else 'cards are'} {self.wild_words}.")
        return " ".join(sentences)

    @property
    def wild_words(self) -> str:
        by_rank = Counter(card // len(SUITS) for card in self.wild)
        names = [f"the {face_name(rank + DEUCE)}s" for rank in sorted(by_rank) if by_rank[rank] == len(SUITS)]
        names += [
            f"the {face_name(card // len(SUITS) + DEUCE)} of {SUITS[card % len(SUITS)]}"
            for card in sorted(self.wild)
            if by_rank[card // len(SUITS)] < len(SUITS)
        ]
        if self.jokers:
            names.append("the joker" if self.jokers * self.packs == 1 else "the jokers")
        return in_a_list(names)


STANDARD_DECK = Deck()


def ranks_in_words(faces: Sequence[int], last: str = "and") -> str:
    """Names some rising ranks.

    >>> ranks_in_words([2, 3, 4, 5, 6, 7, 11, 12, 14])
    '2 to 7, J, Q and A'
    """
    runs: list[list[int]] = []
    for face in faces:
        if runs and runs[-1][-1] == face - 1:
            runs[-1].append(face)
        else:
            runs.append([face])
    names: list[str] = []
    for run in runs:
        names += [f"{face_name(run[0])} to {face_name(run[-1])}"] if len(run) > 2 else map(face_name, run)
    return in_a_list(names, last)


def with_suits(cards: Iterable[int], suits: Sequence[int]) -> tuple[int, ...]:
    """Moves each card to the suit that its own becomes. A joker has no suit."""
    return tuple(card if card >= JOKER else card - card % len(SUITS) + suits[card % len(SUITS)] for card in cards)


def read_cards(cards: Cards, deck: Deck = STANDARD_DECK) -> tuple[int, ...]:
    """Reads cards from text, or from a list of names and numbers. The deck must be able to deal them all at once.

    >>> [card_name(card) for card in read_cards("10h,TS A♠2c")]
    ['Th', 'Ts', 'As', '2c']
    """
    (hand,) = read_hands([cards], deck)
    return hand


def read_hands(hands: Sequence[Cards], deck: Deck) -> list[tuple[int, ...]]:
    """Reads several hands of one deal. Jokers are all written alike, so each gets the next number that is free."""
    seen: Counter[int] = Counter()

    def dealt(card: int) -> int:
        seen[card] += 1
        in_the_deck = deck.jokers * deck.packs if card == JOKER else deck.copies[card]
        if seen[card] > in_the_deck:
            raise CardError(too_many(card, seen[card], in_the_deck))
        return card + seen[card] - 1 if card == JOKER and not deck.is_a_shoe else card

    return [tuple(map(dealt, cards_given(hand))) for hand in hands]


def too_many(card: int, times: int, in_the_deck: int) -> str:
    if not in_the_deck:
        return f"{card_name(card)} is not a card of this deck"
    if in_the_deck == 1:
        return f"{card_name(card)} appears twice"
    return f"{card_name(card)} appears {times} times, and the deck has {in_the_deck}"
