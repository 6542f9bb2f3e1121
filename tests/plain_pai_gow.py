"""Pai Gow Poker written straight from its rules, one hand at a time."""

from collections import Counter
from itertools import combinations

from plain_decks import ACE, FACES, PlainRules

ORDER = ("five of a kind", "royal flush", "straight flush", "four of a kind", "full house", "flush", "straight")
ORDER += ("three of a kind", "two pair", "pair", "high card")
MADE = ("royal flush", "straight flush", "flush", "straight")
KING, TEN = 13, 10


def rules_for(ranks="23456789TJQKA", jokers=1, wheel="second highest"):
    return PlainRules(ranks, jokers, (), 5, ORDER, wheel, is_a_bug=True)


def face(card):
    return ACE if card == "Jk" else FACES[card[0]]


def front_value(faces):
    high, low = sorted(faces, reverse=True)
    return int(high == low), [high, low]


def settings(rules, hand):
    """Lists (back, front, cards in front) for each setting that is not foul."""
    found = []
    for cards in combinations(hand, 2):
        back, front = rules.value([card for card in hand if card not in cards]), front_value(map(face, cards))
        if back >= front:
            found.append((back, front, cards))
    return found


def foxwoods(rules, hand, fault=None):
    held = Counter(map(face, hand))
    fives, fours, threes, pairs, singles = (
        sorted((rank for rank in held if held[rank] == times), reverse=True) for times in (5, 4, 3, 2, 1)
    )
    every_setting = settings(rules, hand)
    leaving_a_made_hand = [front for (number, _), front, _ in every_setting if ORDER[-1 - number] in MADE]

    def pair(rank):
        return front_value([rank, rank])

    def wanted():
        if fives:
            return pair(KING if KING in pairs else ACE)
        if fours and (pairs or threes):
            return pair((pairs + threes)[0])
        if fours:
            keeps_them = fours[0] <= 6 or (fours[0] <= TEN and singles[0] >= KING)
            return front_value(singles[:2]) if keeps_them else pair(fours[0])
        if len(threes) == 2:
            return pair(threes[-1] if fault == "lower three" else threes[0])
        if (threes and pairs) or len(pairs) == 3:
            return pair(pairs[0])
        if len(pairs) == 2:
            keeps_them = (pairs[0] <= 6 and singles[0] >= KING) or (pairs[0] <= TEN and singles[0] == ACE)
            return front_value(singles[:2]) if keeps_them else pair(pairs[1])
        if leaving_a_made_hand:
            is_the_exception = pairs and TEN <= pairs[0] <= KING and ACE in singles and fault != "no exception"
            return max([*leaving_a_made_hand, *([front_value(singles[:2])] if is_the_exception else [])])
        if threes == [ACE]:
            return front_value([ACE, singles[0]])
        return front_value(singles[:2] if pairs or threes else singles[1:3])

    front = wanted()
    return max(each for each in every_setting if each[1] == front)
