"""Each built-in game's settlement, as a studio might write it. `fault` switches on one wrong line."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement

FACES = {rank: face for face, rank in enumerate("23456789TJQKA", 2)}
HIGH, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, ROYAL = range(10)


def suits_of(cards):
    suits = {suit: [] for suit in "cdhs"}
    for card in cards:
        suits[card[1]].append(FACES[card[0]])
    return [sorted(faces, reverse=True) for faces in suits.values()]


def top_of_straight(faces, fault):
    held = set(faces)
    if 14 in held and fault != "no wheel":
        held.add(1)
    if fault == "4-5-6-7-9" and held == {4, 5, 6, 7, 9}:
        return 8
    if fault == "round the corner" and held >= {13, 14, 2, 3, 4}:
        return 4
    return next((top for top in sorted(held, reverse=True) if held.issuperset(range(top - 4, top))), 0)


def poker(cards, fault=None):
    held = Counter(FACES[card[0]] for card in cards)
    faces = sorted(held, reverse=True)
    pairs, trips, quads = ([face for face in faces if held[face] == size] for size in (2, 3, 4))
    suited = max(suits_of(cards), key=len)
    has_flush = len(suited) == 5 if fault == "six of a suit" else len(suited) >= 5

    def kickers(used, wanted):
        return [face for face in faces if face not in used][:wanted]

    if has_flush and (top := top_of_straight(faces if fault == "straight and flush" else suited, fault)):
        return (ROYAL if top == 14 else STRAIGHT_FLUSH), [top]
    if quads:
        return QUADS, quads + kickers(quads, 1)
    if trips and (others := pairs if fault == "two trips" else trips[1:] + pairs):
        return FULL_HOUSE, [trips[0], max(others)]
    if has_flush:
        return FLUSH, suited[:5]
    if top := top_of_straight(faces, fault):
        return STRAIGHT, [top]
    if trips:
        return TRIPS, trips[:1] + kickers(trips[:1], 2)
    if len(pairs) > 1:
        return TWO_PAIR, pairs[:2] + kickers(pairs if fault == "third pair" else pairs[:2], 1)
    return (PAIR, pairs + kickers(pairs, 3)) if pairs else (HIGH, faces[:5])


def flush(cards, fault=None):
    suits = suits_of(cards)
    if fault == "first of two suits":
        return len(longest := max(suits, key=len)), longest
    if fault == "9-7-5-3 of spades" and suits[3] == [9, 7, 5, 3]:
        suits[3].pop()
    return max((len(faces), faces) for faces in suits)


def three_cards(cards, fault=None):
    """High card, pair, flush, straight, trips, straight flush."""
    faces = sorted((FACES[card[0]] for card in cards), reverse=True)
    faces = [3, 2, 1] if faces == [14, 3, 2] and fault != "no wheel" else faces
    suited, run = len({card[1] for card in cards}) == 1, faces == [faces[0], faces[0] - 1, faces[0] - 2]
    if fault == "suited K-Q-J" and suited and faces == [13, 12, 11]:
        run = False
    if fault == "one hand" and set(cards) == {"9c", "9d", "4h"}:
        return 0, faces
    if len(set(faces)) < 3:
        return (4 if faces[0] == faces[2] else 1), [faces[1], sum(faces) - 2 * faces[1]]
    return (5 if suited and run else 3 if run else 2 if suited else 0), faces


def sign(mine, theirs):
    return (mine > theirs) - (mine < theirs)


def top_flush(deal, fault=None):
    if deal.folded:
        return -1
    mine, theirs = flush(deal.player, fault), flush(deal.dealer, fault)
    return 1 if theirs < (3, [9]) else (1 + deal.play) * sign(mine, theirs)


def caribbean_stud(deal, fault=None):
    if deal.folded:
        return -1
    mine, theirs = poker(deal.player, fault), poker(deal.dealer, fault)
    if theirs < (HIGH, [14, 13]):
        return 1
    pay = [1, 1, 2, 3, 4, 5, 7, 20, 50, 100][mine[0]]
    return 1 + deal.play * pay if mine > theirs else (1 + deal.play) * sign(mine, theirs)


def three_card_poker(deal, fault=None):
    if deal.folded:
        return -1
    mine, theirs = three_cards(deal.player, fault), three_cards(deal.dealer, fault)
    return [0, 0, 0, 1, 4, 5][mine[0]] + (1 if theirs < (0, [12]) else 2 * sign(mine, theirs))


def pair_plus(deal, fault=None):
    return [-1, 1, 4, 6, 30, 40][three_cards(deal.player, fault)[0]]


def let_it_ride(deal, fault=None):
    category, faces = poker(deal.player + deal.board, fault)
    return (1 + deal.play) * [-1, 1 if faces[0] >= 10 else -1, 2, 3, 5, 8, 11, 50, 200, 1000][category]


def mississippi_stud(deal, fault=None):
    if deal.folded:
        return -1 - deal.play
    category, faces = poker(deal.player + deal.board, fault)
    pair = 1 if faces[0] >= 11 else 0 if faces[0] >= 6 else -1
    return (1 + deal.play) * [-1, pair, 2, 3, 4, 6, 10, 40, 100, 500][category]


def criss_cross(deal, fault=None):
    if deal.folded:
        return -2 - deal.play
    ends = [deal.board[:2], deal.board[2:4]]
    pays = []
    for pair in reversed(ends) if fault == "lines swapped" else ends:
        category, faces = poker(deal.player + pair + deal.board[4:], fault)
        pays.append([-1, 1 if faces[0] >= 11 else 0 if faces[0] >= 6 else -1, 2, 3, 5, 8, 12, 40, 100, 500][category])
    across, down, middle = deal.bets
    return sum(min(pay, 1) for pay in pays) + across * pays[0] + down * pays[1] + middle * max(pays)


def on_the_board(deal, value, fault):
    return value(deal.player + deal.board, fault), value(deal.dealer + deal.board, fault)


def casino_holdem(deal, fault=None):
    if deal.folded:
        return -1
    mine, theirs = on_the_board(deal, poker, fault)
    ante = [1, 1, 1, 1, 1, 2, 3, 10, 20, 100][mine[0]]
    if theirs < (PAIR, [4]):
        return ante
    return ante + deal.play if mine > theirs else (1 + deal.play) * sign(mine, theirs)


def texas_holdem_bonus(deal, fault=None):
    if deal.folded:
        return -1
    mine, theirs = on_the_board(deal, poker, fault)
    return deal.play + (mine[0] >= STRAIGHT) if mine > theirs else (1 + deal.play) * sign(mine, theirs)


def with_a_blind(deal, mine, theirs, qualifies, blind):
    if mine > theirs:
        return qualifies + deal.play + blind
    return (qualifies + 1 + deal.play) * sign(mine, theirs)


def ultimate_texas_holdem(deal, fault=None):
    if deal.folded:
        return -2
    mine, theirs = on_the_board(deal, poker, fault)
    blind = [0, 0, 0, 0, 1, Fraction(3, 2), 3, 10, 50, 500][mine[0]]
    return with_a_blind(deal, mine, theirs, theirs[0] >= PAIR, blind)


def heads_up_holdem(deal, fault=None):
    mine, theirs = on_the_board(deal, poker, fault)
    if deal.folded or mine >= theirs:
        return ultimate_texas_holdem(deal, fault)
    return [-1, -1, -1, -1, 5, 8, 10, 50, 500][mine[0]] - deal.play - (theirs[0] >= PAIR)


def chase_the_flush(deal, fault=None):
    if deal.folded:
        return -2
    mine, theirs = on_the_board(deal, flush, fault)
    return with_a_blind(deal, mine, theirs, theirs >= (3, [9]), [0, 0, 0, 0, 1, 5, 20, 250][mine[0]])


def four_card(cards, fault=None):
    """The categories count from 0: high card, pair, two pair, straight, flush, trips, straight flush and quads."""

    def value(four):
        held = Counter(FACES[card[0]] for card in four)
        faces = sorted(held, key=lambda face: (held[face], face), reverse=True)
        if faces == [14, 4, 3, 2] and fault != "no wheel":
            faces = [4, 3, 2, 1]
        straight, suited = len(faces) == 4 and faces[0] - faces[3] == 3, len({card[1] for card in four}) == 1
        most = max(held.values())
        holds = [True, most == 2, len(held) == 2, straight, suited, most == 3, straight and suited, most == 4]
        return max(number for number, is_held in enumerate(holds) if is_held), faces

    return max(map(value, combinations(cards, 4)))


def four_card_poker(deal, fault=None):
    if deal.folded:
        return -1
    mine, theirs = four_card(deal.player, fault), four_card(deal.dealer, fault)
    return (1 + deal.play) * (1 if mine >= theirs else -1) + [0, 0, 0, 0, 0, 2, 20, 25][mine[0]]


def crazy_4_poker(deal, fault=None):
    if deal.folded:
        return -2
    mine, theirs = four_card(deal.player, fault), four_card(deal.dealer, fault)
    bonus = 200 if mine == (7, [14]) else [0, 0, 0, 1, Fraction(3, 2), 2, 15, 30][mine[0]]
    if theirs < (0, [13]):
        return deal.play + bonus
    if mine < theirs:
        return -1 - deal.play + (bonus or -1)
    return (1 + deal.play) * (mine > theirs) + bonus


def with_wild_deuces(cards, fault=None):
    """Five of a kind is 8.5, between the straight flush and the royal, and five wilds are 10."""
    plain = [card for card in cards if card != "Jk" and (card[0] != "2" or fault == "tame deuces")]
    return _with_wild_cards(tuple(sorted(card[0] for card in plain)), len({card[1] for card in plain}) == 1, fault)


@cache
def _with_wild_cards(ranks, is_suited, fault):
    if not ranks:
        return 10, []
    values = []
    for meant in combinations_with_replacement(FACES, 5 - len(ranks)):
        whole = sorted([*ranks, *meant])
        suits = "ccccc" if is_suited and len(set(whole)) == 5 else "cdhsc"
        hand = [rank + suit for rank, suit in zip(whole, suits, strict=True)]
        values.append((8.5, [FACES[whole[0]]]) if len(set(whole)) == 1 else poker(hand, fault))
    return max(values)


def dj_wild(deal, fault=None):
    if deal.folded:
        return -2
    mine, theirs = with_wild_deuces(deal.player, fault), with_wild_deuces(deal.dealer, fault)
    blind = {STRAIGHT: 1, FLUSH: 2, FULL_HOUSE: 3, QUADS: 4, STRAIGHT_FLUSH: 9, 8.5: 10, ROYAL: 50, 10: 1000}
    return with_a_blind(deal, mine, theirs, True, blind.get(mine[0], 0))


def twenty_one_plus_three(deal, fault=None):
    is_suited = len({card[1] for card in deal.player}) == 1 and fault != "no suited pairs"
    return 9 if is_suited or three_cards(deal.player, fault)[0] >= 2 else -1


def trips(deal, fault=None):
    return [-1, -1, -1, 3, 4, 7, 9, 30, 40, 50][poker(deal.player + deal.board, fault)[0]]


def bad_beat(deal, fault=None):
    mine, theirs = on_the_board(deal, poker, fault)
    return -1 if mine == theirs else [-1, -1, -1, 9, 20, 30, 50, 500, 7500, 7500][min(mine, theirs)[0]]


def six_card_bonus(deal, fault=None):
    return [-1, -1, -1, 7, 10, 15, 20, 100, 200, 1000][poker(deal.player + deal.dealer, fault)[0]]


MAIN = {
    "top-flush": top_flush,
    "high-card-flush": top_flush,
    "caribbean-stud": caribbean_stud,
    "three-card-poker": three_card_poker,
    "four-card-poker": four_card_poker,
    "crazy-4-poker": crazy_4_poker,
    "dj-wild": dj_wild,
    "let-it-ride": let_it_ride,
    "mississippi-stud": mississippi_stud,
    "criss-cross": criss_cross,
    "casino-holdem": casino_holdem,
    "texas-holdem-bonus": texas_holdem_bonus,
    "ultimate-texas-holdem": ultimate_texas_holdem,
    "heads-up-holdem": heads_up_holdem,
    "chase-the-flush": chase_the_flush,
}
