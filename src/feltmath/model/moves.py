"""Decisions that move cards. The player stakes nothing more, and chooses some cards: to hold, or to set in front.

Wherever the cards of some rounds are passed about pile by pile, the chosen cards go with them under `CHOSEN`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from feltmath.model.bets import Action, Street
from feltmath.model.deal import Pile
from feltmath.model.house_ways import HOUSE_WAY, HouseWay
from feltmath.model.phrases import Phrase

PAI_GOW_RANKING = "pai-gow"  # the name by which a side bet takes the ranking of a Pai Gow wager
CHOSEN = Pile("chosen", "chosen", cards=0, seen_from=None)  # not dealt, but picked from the player's own cards
FRONT, BACK = 2, 5  # the cards in each of Pai Gow's two hands


@dataclass(frozen=True)
class Draw:
    """The player holds any of the cards, and the rest are replaced from the top of the stub."""

    stub: tuple[Pile, ...]  # a pile for each card that can be drawn, from the top
    holds_more_on_a_tie: bool

    street = Street("draw", Action("draw"), sizes=(), wording="")
    chosen_name = "held"


@dataclass(frozen=True)
class Split:
    """Each side sets two of its seven cards in front, and five behind. The back must outrank the front.

    The player wins by beating both of the dealer's hands, and loses by beating neither.
    """

    house_way: HouseWay  # the dealer's
    pushes_with: Phrase | None  # a dealer's back hand that returns the bet
    house_ways: Mapping[str, HouseWay] = field(compare=False)  # all that the rule file has, by name

    street = Street("setting", Action("set the hand"), sizes=(), wording="")
    chosen_name = "front"

    @property
    def strategies(self) -> dict[str, HouseWay]:
        """Gives the house ways that the player can follow, with the dealer's own first."""
        return {HOUSE_WAY: self.house_way, **self.house_ways}

    @property
    def push_words(self) -> str:
        return f"push, as the dealer has {self.pushes_with.name}" if self.pushes_with else "push"


Move = Draw | Split
