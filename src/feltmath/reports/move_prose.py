"""The rules and the method of draw poker and of Pai Gow, in plain sentences."""

from collections.abc import Iterator

from feltmath.model.game import Wager
from feltmath.model.moves import BACK, FRONT, Draw, Move, Split
from feltmath.reports.document import Block, Cell, Table, Text
from feltmath.reports.figures import capital, whole


def move_sentences(wager: Wager, move: Move) -> Iterator[str]:
    if isinstance(move, Draw):
        yield "The player holds any of the cards, or all of them, or none. Each of the others is replaced, once."
        yield f"The final hand is paid. {wager.hand.ranking.order}"
        return
    yield f"Each side sets its cards as a back hand of {BACK} and a front hand of {FRONT}."
    yield f"Back hands are compared as poker hands. {wager.hand.ranking.order}"
    yield "A front hand is a pair or two single cards. A pair beats single cards, and the higher ranks beat the lower."
    yield "The back hand must outrank the front hand."
    when = "first, and face up" if wager.upcards else "after the player"
    yield f"The dealer sets {when}, by the house way below."
    if move.pushes_with:
        yield f"If the dealer's back hand is {move.pushes_with.name}, the wager is returned, whatever the player holds."
    yield "The wager wins if both of the player's hands beat the dealer's. It pushes if one does, and otherwise loses."


def house_way_blocks(move: Split) -> Iterator[Block]:
    yield Text(
        "The house way is the first of these lines that fits. It names the ranks in front, and the back hand is the "
        "best that goes with them. A single is a rank that is held once. Among pairs and singles, a joker is an ace. "
        "With two sets of three, a pair from the three is from the higher set."
    )
    rows: list[list[Cell]] = [
        [whole(number), capital(line.hands_in_words), capital(line.front_in_words)]
        for number, line in enumerate(move.house_way, 1)
    ]
    yield Table(["Line", "Hand", "In front"], rows)


def move_method(move: Move) -> str:
    if isinstance(move, Draw):
        return (
            "For every hold of every hand, the draws that make each row are counted by inclusion and exclusion over "
            "the discards."
        )
    return (
        "For every hand and every sensible setting, the dealer hands that it beats both ways and neither way are "
        "counted from the cards left in the deck, by rank pattern, with a correction for flushes."
    )
