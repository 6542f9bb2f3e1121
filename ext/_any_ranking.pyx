"""Evaluates a hand of any deck under any ranking, straight from the ranking's categories and with no table.

Each category is tried in turn, from the best down. A wild card is whatever the category still lacks.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

from cards cimport (
    ACE, CATEGORY_SHIFT, HOLDINGS, JOKER, MAX_CARDS, RANKS, SUITS, Hand, Holding, Strength, card_bit, holding_in,
    size_of,
)

cdef enum:
    MAX_CATEGORIES = 15
    MAX_RUNS = 16
    LAYERS = MAX_CARDS + 2

ctypedef struct Run:
    Holding ranks
    Strength faces

# As `Category` in model/rankings.py.
ctypedef struct Category:
    int sets[MAX_CARDS]
    int set_count
    bint run
    bint suited
    bint all_wild
    Run runs[MAX_RUNS]  # the best first
    int run_count

ctypedef struct Cards:
    Holding held[LAYERS]  # held[k] is the ranks held at least k times
    Holding in_suit[SUITS][LAYERS]  # the same for each suit; an empty layer ends the list
    int lengths[SUITS]
    int wilds

cdef uint8_t sizes[HOLDINGS]
cdef uint8_t top_ranks[HOLDINGS]
for _holding in range(1, HOLDINGS):
    sizes[_holding], top_ranks[_holding] = size_of(_holding), _holding.bit_length() - 1


cdef inline Strength with_face(Strength faces, int place, int rank) noexcept nogil:
    return faces | <Strength>(rank + 2) << (CATEGORY_SHIFT - 4 - 4 * place)


cdef inline void add_card(Holding* layers, int rank) noexcept nogil:
    cdef int layer = 1
    while layers[layer] >> rank & 1:
        layer += 1
    layers[layer] |= 1 << rank


cdef inline Strength best_run(const Category* category, Holding ranks, int wilds) noexcept nogil:
    cdef int index
    if sizes[ranks] + wilds >= category.set_count:
        for index in range(category.run_count):
            if sizes[category.runs[index].ranks & ~ranks] <= wilds:
                return category.runs[index].faces
    return 0


@cython.final
cdef class AnyRanking:
    cdef Category categories[MAX_CATEGORIES + 1]  # by their numbers, which count from 1
    cdef int count, shortest_suited
    cdef Holding deck_ranks
    cdef Hand wild
    cdef bint is_a_shoe, joker_is_a_bug

    def __init__(self, ranking, bint ace_low):
        cdef Category* own
        deck = ranking.deck
        self.count, self.is_a_shoe, self.joker_is_a_bug = len(ranking.categories), deck.is_a_shoe, deck.joker_is_a_bug
        self.deck_ranks = sum([1 << (face - 2) for face in deck.faces])
        self.wild = sum([card_bit(card) for card in deck.wild_cards])
        suited_lengths = [len(each.sets) for each in ranking.categories if each.suited]
        self.shortest_suited = min(suited_lengths, default=MAX_CARDS + 1)
        if self.count > MAX_CATEGORIES:
            raise ValueError("too many categories")
        for number, category in enumerate(ranking.categories, 1):
            own = &self.categories[<int>number]
            own.run, own.suited, own.all_wild = category.run, category.suited, category.all_wild
            own.set_count = len(category.sets)
            for index, times in enumerate(category.sets):
                own.sets[<int>index] = times
            runs = ranking.runs(own.set_count, ace_low) if category.run else []
            if category.ace_high:
                runs = [run for run in runs if run[:2] == (14, 13)]
            own.run_count = len(runs)
            for index, run in enumerate(reversed(runs)):
                ranks = sum([1 << (ACE if face in (1, 15) else face - 2) for face in run])
                faces = sum([face << (CATEGORY_SHIFT - 4 - 4 * place) for place, face in enumerate(run)])
                own.runs[<int>index] = Run(ranks, faces)

    cdef inline void read_bits(self, Hand hand, Cards* cards) noexcept nogil:
        cdef Hand wild = hand & self.wild
        cdef Holding holding
        cdef int suit, layer
        cards.wilds = 0
        while wild:
            wild &= wild - 1
            cards.wilds += 1
        memset(cards.held, 0, sizeof(cards.held))
        for suit in range(SUITS):
            holding = holding_in(hand & ~self.wild, suit)
            cards.in_suit[suit][1], cards.in_suit[suit][2], cards.lengths[suit] = holding, 0, sizes[holding]
            for layer in range(SUITS, 1, -1):
                cards.held[layer] |= cards.held[layer - 1] & holding
            cards.held[1] |= holding

    cdef inline void read_list(self, Hand hand, Cards* cards) noexcept nogil:
        cdef int card
        memset(cards, 0, sizeof(Cards))
        while hand:
            card = (hand & 0xFF) - 1
            hand >>= 8
            if card_bit(card) & self.wild:
                cards.wilds += 1
            elif card < JOKER:
                add_card(cards.held, card >> 2)
                add_card(cards.in_suit[card & 3], card >> 2)
                cards.lengths[card & 3] += 1

    cdef Strength best_sets(
        self, const Category* category, const Holding* held, int wilds, int index, Holding used, int place
    ) noexcept nogil:
        """Gives each set from `index` on the highest rank that leaves the later sets possible. Gives 0 if none does.

        A short hand may lack kickers, but not a pair or more. The lowest bit is set, so that no faces are not 0.
        """
        if index == category.set_count:
            return 1
        cdef int rank, copies, times = category.sets[index]
        cdef Holding free = (held[times - wilds] if times > wilds else self.deck_ranks) & ~used
        cdef Strength faces
        while free:
            rank = top_ranks[free]
            copies = times
            while copies and not held[copies] >> rank & 1:
                copies -= 1
            faces = self.best_sets(category, held, wilds - (times - copies), index + 1, used | 1 << rank, place + times)
            if faces:
                for copies in range(times):
                    faces = with_face(faces, place + copies, rank)
                return faces
            free ^= 1 << rank
        return times == 1

    cdef Strength best_flush(self, int length, const Holding* layers, int wilds) noexcept nogil:
        """A wild card is the highest card that the suit lacks."""
        cdef Strength faces = 0
        cdef int rank, layer, place = 0
        for rank in range(RANKS - 1, -1, -1):
            layer = 1
            while layers[layer] >> rank & 1 and place < length:
                faces, place, layer = with_face(faces, place, rank), place + 1, layer + 1
            if layer == 1 and wilds and self.deck_ranks >> rank & 1 and place < length:
                faces, place, wilds = with_face(faces, place, rank), place + 1, wilds - 1
        return faces if place == length else 0

    cdef inline Strength made(self, int number, const Cards* cards, int suit) noexcept nogil:
        """Gives the best hand of one category, or 0. A suited category looks only at the given suit."""
        cdef const Category* category = &self.categories[number]
        cdef Strength faces, base = <Strength>number << CATEGORY_SHIFT
        cdef Holding with_aces[LAYERS]
        cdef int layer
        if category.all_wild:
            return base if cards.wilds >= category.sets[0] else 0
        if category.suited:
            if cards.lengths[suit] + cards.wilds < category.set_count:
                return 0
            if category.run:
                faces = best_run(category, cards.in_suit[suit][1], cards.wilds)
            else:
                faces = self.best_flush(category.set_count, cards.in_suit[suit], cards.wilds)
            return base | faces if faces else 0
        if category.run:
            faces = best_run(category, cards.held[1], cards.wilds)
            return base | faces if faces else 0
        if category.sets[0] > cards.wilds and not cards.held[category.sets[0] - cards.wilds]:
            return 0
        if self.joker_is_a_bug and cards.wilds:
            for layer in range(LAYERS):
                with_aces[layer] = cards.held[layer]
            for _layer in range(cards.wilds):
                add_card(with_aces, ACE)
            faces = self.best_sets(category, with_aces, 0, 0, 0, 0)
        else:
            faces = self.best_sets(category, cards.held, cards.wilds, 0, 0, 0)
        return base | faces & ~<Strength>1 if faces else 0

    cdef inline Strength best(self, const Cards* cards, int* best_suit) noexcept nogil:
        cdef Strength strength, best = 1 << CATEGORY_SHIFT  # what is left to a hand of jokers that are no cards
        cdef int number, suit
        best_suit[0] = 0
        for suit in range(SUITS):
            if cards.lengths[suit] + cards.wilds >= self.shortest_suited:
                for number in range(self.count, 0, -1):
                    strength = self.made(number, cards, suit) if self.categories[number].suited else 0
                    if strength:
                        if strength >= best:
                            best, best_suit[0] = strength, suit
                        break
        for number in range(self.count, (best >> CATEGORY_SHIFT) - 1, -1):
            strength = 0 if self.categories[number].suited else self.made(number, cards, 0)
            if strength:
                return strength
        return best

    def evaluate(self, const Hand[::1] hands, numbers, Strength[:, ::1] strengths, uint8_t[::1] suits):
        """Writes each hand's best suit, its strength, and below that its best in each of the numbered categories."""
        cdef int wanted[MAX_CATEGORIES]
        cdef int index, suit, count = len(numbers)
        cdef Py_ssize_t row
        cdef Cards cards
        for index in range(count):
            wanted[index] = numbers[index]
        with nogil:
            for row in range(hands.shape[0]):
                if self.is_a_shoe:
                    self.read_list(hands[row], &cards)
                else:
                    self.read_bits(hands[row], &cards)
                strengths[0, row] = self.best(&cards, &suit)
                suits[row] = suit
                for index in range(count):
                    strengths[1 + index, row] = self.made(wanted[index], &cards, suit)
