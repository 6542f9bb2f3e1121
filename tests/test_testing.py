import plain
import pytest

from feltmath.testing import assert_settlement_matches

STUD_PAYS = [None, 1, 1, 2, 3, 4, 5, 7, 20, 50, 100]


def stud(deal, no_qualify=1, tie=0, royal=100, ranks=5, qualifier=(14, 13)):
    (mine, my_ranks), (theirs, their_ranks) = plain.poker(deal.player), plain.poker(deal.dealer)
    if not deal.play:
        return -1
    if (theirs, their_ranks) < (1, list(qualifier)):
        return no_qualify
    kept = ranks if mine == 3 else 5
    if (mine, my_ranks[:kept]) == (theirs, their_ranks[:kept]):
        return tie
    pay = royal if mine == 10 else STUD_PAYS[mine]
    return 1 + deal.play * pay if (mine, my_ranks) > (theirs, their_ranks) else -1 - deal.play


def top_flush(deal, ranks=7):
    mine, theirs = ((length, faces[:ranks]) for length, faces in map(plain.flush, (deal.player, deal.dealer)))
    if not deal.play:
        return -1.0
    return 1.0 if theirs < (3, [9]) else (1.0 + deal.play) * ((mine > theirs) - (mine < theirs))


def test_right_settlements_pass():
    seen = []
    assert_settlement_matches("caribbean-stud", lambda deal: seen.append(deal) or stud(deal), deals=100)
    assert_settlement_matches("top-flush", top_flush, deals=100)
    assert all(deal.upcard == deal.dealer[0] and len({*deal.player, *deal.dealer}) == 10 for deal in seen)


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"no_qualify": 0}, "dealer does not qualify.*the rules pay 1, but the function returned 0"),
        ({"tie": -3}, "push"),
        ({"royal": 50}, "royal flush"),
        ({"ranks": 4}, "two pair"),
        ({"qualifier": (14, 13, 5)}, "A-K-4-3-2"),
        ({"tie": None}, "None"),
    ],
)
def test_a_wrong_settlement_is_caught_without_luck(fault, words):
    with pytest.raises(AssertionError, match=words):
        assert_settlement_matches("caribbean-stud", lambda deal: stud(deal, **fault), deals=0)


def test_a_tie_broken_too_early_is_caught():
    with pytest.raises(AssertionError, match="7-card flush"):
        assert_settlement_matches("top-flush", lambda deal: top_flush(deal, ranks=6), deals=0)


def test_side_bets_on_shared_cards_and_the_low_ace():
    def six_cards(deal):
        return {10: 1000, 9: 200, 8: 100, 7: 20, 6: 15, 5: 10, 4: 7}.get(plain.poker(deal.player + deal.dealer)[0], -1)

    def ace_high_only(deal):
        return {7: 8000, 6: 1000, 5: 100, 4: 60, 3: 7}.get(plain.straight_flush(deal.player, ace_low=False)[0], -1)

    assert_settlement_matches("three-card-poker", six_cards, wager="six-card-bonus", deals=100)
    with pytest.raises(AssertionError, match="3-2-A"):
        assert_settlement_matches("top-flush", ace_high_only, wager="straight-flush-jackpot", deals=0)
