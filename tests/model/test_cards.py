import pytest

from feltmath import FeltmathError
from feltmath.model.cards import card_name
from feltmath.model.decks import read_cards


@pytest.mark.parametrize(
    "typed", ["Th As 2c", "10h,AS,2C", "THAS2C", "10♥ A♠️ 2♧", " [th; as; 2c] ", ["10h", "As", "2c"], [34, 51, 0]]
)
def test_cards_as_people_type_them(typed):
    assert [card_name(card) for card in read_cards(typed)] == ["Th", "As", "2c"]


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("As 8s Ac Kd Ks 8s 3s", "8s appears twice"),
        ("Ts 10s", "Ts"),
        ("As 1h", "'1h'"),
        ("Ax", "'Ax'"),
        ([52], "52"),
        (7, "7"),
    ],
)
def test_bad_cards_are_named(typed, named):
    with pytest.raises(FeltmathError, match=named):
        read_cards(typed)
