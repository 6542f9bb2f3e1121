"""Showdowns in which every card plays, so that suits matter only when all the cards share one.

Sweep the dealer's rank patterns from weakest to strongest. For every smaller pattern, keep how many of
the hands passed contain a given set of cards with that pattern. By inclusion and exclusion over the
player's cards, that gives the hands passed that hold the upcard and none of the player's cards.

That count ranks a flush as if it were unsuited. A second table corrects it, for one suit: a set of
distinct ranks is taken off when the sweep passes it as an unsuited hand, and put back when the sweep
passes it as a flush. The same inclusion and exclusion applies, over the player's cards of that suit.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from cards cimport HOLDINGS, RANKS, SUITS, Hand, Holding, Strength, holding_in, rank_at, ranks_of, size_of
from ledger cimport Cell, Listing, Under, close_cell, listing_in, open_cell, record, write_outcomes
from ranking cimport PATTERNS, Ranking, ranking_in, slot_of

cdef enum:
    MOST_CARDS = 5
    MOST_SUBSETS = 32

cdef int32_t[5][5] choose = [[1, 0, 0, 0, 0], [1, 1, 0, 0, 0], [1, 2, 1, 0, 0], [1, 3, 3, 1, 0], [1, 4, 6, 4, 1]]

ctypedef struct Pattern:
    Holding ranks
    int times[RANKS]
    bint distinct
    bint suited

# The smaller patterns within a pattern, each with a factor.
ctypedef struct Parts:
    int count
    uint32_t key[MOST_SUBSETS]
    int32_t factor[MOST_SUBSETS]


cdef inline void add(Under* total, Under more, int32_t factor) noexcept nogil:
    total.qualifier += factor * more.qualifier
    total.player += factor * more.player
    total.player_or_equal += factor * more.player_or_equal


cdef class Sweep:
    """Moves only upwards: ask about strengths in rising order."""

    cdef const uint8_t[::1] tables
    cdef const Strength[::1] strengths
    cdef const Ranking* ranking
    cdef int cards
    cdef Py_ssize_t passed, reached
    cdef Under containing[PATTERNS]
    cdef Under correction[HOLDINGS]

    def __init__(self, const uint8_t[::1] tables, int cards, const Strength[::1] every_strength, Strength qualifier):
        if cards > MOST_CARDS:
            raise ValueError("too many cards for a pattern showdown")
        self.tables, self.ranking, self.cards, self.strengths = tables, ranking_in(tables), cards, every_strength
        cdef Py_ssize_t each
        with nogil:
            for each in range(every_strength.shape[0]):
                if every_strength[each] < qualifier:
                    self.pass_hands(every_strength[each], Under(1, 0, 0))

    cdef Pattern pattern_of(self, Strength strength) noexcept nogil:
        cdef Pattern pattern
        cdef int place
        memset(&pattern, 0, sizeof(pattern))
        for place in range(self.cards):
            pattern.times[rank_at(strength, place)] += 1
        pattern.ranks = ranks_of(strength)
        pattern.distinct = size_of(pattern.ranks) == self.cards
        pattern.suited = self.ranking.suit[pattern.ranks].strength == strength
        return pattern

    cdef Parts parts_of(self, const Pattern* pattern, bint dealers) noexcept nogil:
        """The dealer's factor is the ways to complete a part. The player's is the signed ways to pick it."""
        cdef Parts parts
        cdef int rank, times, taken, before, each
        cdef int32_t ways
        parts.count, parts.key[0], parts.factor[0] = 1, 0, 1
        for rank in range(RANKS):
            times, before = pattern.times[rank], parts.count
            if times == 0:
                continue
            for taken in range(times, -1, -1):
                ways = choose[SUITS - taken][times - taken] if dealers else choose[times][taken] * (1 - 2 * (taken & 1))
                for each in range(before):
                    parts.key[taken * before + each] = parts.key[each] + taken * self.ranking.suit[1 << rank].rank_key
                    parts.factor[taken * before + each] = parts.factor[each] * ways
            parts.count = before * (times + 1)
        return parts

    cdef void pass_hands(self, Strength strength, Under bars) noexcept nogil:
        """Puts the dealer hands of one strength under the chosen bars."""
        cdef Pattern pattern = self.pattern_of(strength)
        cdef Holding subset = pattern.ranks
        cdef Parts parts
        cdef int each
        if not pattern.suited:
            parts = self.parts_of(&pattern, True)
            for each in range(parts.count):
                add(&self.containing[slot_of(self.ranking, parts.key[each])], bars, parts.factor[each])
        while pattern.distinct:
            add(&self.correction[subset], bars, 1 if pattern.suited else -1)
            if subset == 0:
                break
            subset = (subset - 1) & pattern.ranks

    cdef void advance_to(self, Strength player) noexcept nogil:
        while self.passed < self.strengths.shape[0] and self.strengths[self.passed] < player:
            self.pass_hands(self.strengths[self.passed], Under(0, 1, 0))
            self.passed += 1
        while self.reached < self.strengths.shape[0] and self.strengths[self.reached] <= player:
            self.pass_hands(self.strengths[self.reached], Under(0, 0, 1))
            self.reached += 1

    cdef inline Under by_ranks(self, const Parts* parts, Holding upcard) noexcept nogil:
        cdef Under under = Under(0, 0, 0)
        cdef uint32_t upcard_key = self.ranking.suit[upcard].rank_key
        cdef int each
        for each in range(parts.count):
            add(&under, self.containing[slot_of(self.ranking, parts.key[each] + upcard_key)], parts.factor[each])
        return under

    cdef inline void correct(self, Under* under, Holding held, Holding upcard) noexcept nogil:
        cdef Holding subset = held
        while subset:
            add(under, self.correction[subset | upcard], 1 - 2 * (size_of(subset) & 1))
            subset = (subset - 1) & held
        add(under, self.correction[upcard], 1)

    def fill_outcomes(self, const Strength[::1] strengths, const Hand[::1] hands, const Hand[::1] upcards, outcomes):
        """The counts for given hands. An upcard is a hand of one card, or of none."""
        cdef int32_t[:, ::1] rows = outcomes
        cdef Py_ssize_t row
        cdef Pattern pattern
        cdef Parts parts
        cdef Under under
        cdef Holding upcard
        cdef int suit
        with nogil:
            for row in range(hands.shape[0]):
                if row == 0 or strengths[row] != strengths[row - 1]:
                    self.advance_to(strengths[row])
                    pattern = self.pattern_of(strengths[row])
                    parts = self.parts_of(&pattern, False)
                upcard = 0
                for suit in range(SUITS):
                    upcard |= holding_in(upcards[row], suit)
                under = self.by_ranks(&parts, upcard)
                for suit in range(SUITS):
                    if holding_in(upcards[row], suit) == upcard:  # every suit, when there is no upcard
                        self.correct(&under, holding_in(hands[row], suit), upcard)
                write_outcomes(&rows[row, 0], under)

    cdef void record_upcard(
        self, const Pattern* pattern, const Parts* parts, int upcard, Cell* cell, Listing* listing
    ) noexcept nogil:
        """One state for each set of the player's ranks that can lie in the upcard's suit."""
        cdef Holding held[MOST_SUBSETS]
        cdef int32_t ways[MOST_SUBSETS]
        cdef Under under[MOST_SUBSETS]
        cdef int rank, each, step, flushes, count = 1
        # Any suit may be the upcard's. The player's cards outside it come from the other three.
        held[0], ways[0] = 0, SUITS * choose[3][pattern.times[upcard]]
        for rank in range(RANKS):
            if pattern.times[rank] and rank != upcard:
                for each in range(count):
                    held[count + each] = held[each] | 1 << rank
                    ways[count + each] = ways[each] * choose[3][pattern.times[rank] - 1]
                    ways[each] *= choose[3][pattern.times[rank]]
                count *= 2
        # Inclusion and exclusion for all those sets at once, one rank at a time.
        for each in range(count):
            under[each] = self.correction[held[each] | 1 << upcard]
        add(&under[0], self.by_ranks(parts, 1 << upcard), 1)
        step = 1
        while step < count:
            each = step
            while each < count:
                under[each] = Under(
                    under[each - step].qualifier - under[each].qualifier,
                    under[each - step].player - under[each].player,
                    under[each - step].player_or_equal - under[each].player_or_equal,
                )
                each = (each + 1) | step
            step *= 2
        for each in range(count):
            if pattern.distinct:
                # The player's flush lies wholly in the upcard's suit, or wholly in one of the other three.
                flushes = SUITS * (1 if held[each] == pattern.ranks else 3 if held[each] == 0 else 0)
                ways[each] = flushes if pattern.suited else ways[each] - flushes
            if ways[each]:
                record(cell, listing, ways[each], under[each])

    def fill_cells(self, const Strength[::1] strengths, int64_t[:, :] cells, states):
        """Fills 13 cells for each strength, one an upcard rank, and lists their states as far as there is room."""
        cdef Listing listing = listing_in(states)
        cdef Py_ssize_t row
        cdef Pattern pattern
        cdef Parts parts
        cdef Cell cell
        cdef int upcard
        with nogil:
            for row in range(strengths.shape[0]):
                self.advance_to(strengths[row])
                pattern = self.pattern_of(strengths[row])
                parts = self.parts_of(&pattern, False)
                for upcard in range(RANKS):
                    open_cell(&cell)
                    if pattern.times[upcard] < SUITS:
                        self.record_upcard(&pattern, &parts, upcard, &cell, &listing)
                    close_cell(&cell, cells, RANKS * row + upcard)
