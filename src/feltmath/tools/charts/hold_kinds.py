"""Names a hold as a player would know it, such as "four to a flush, one high card"."""

from collections import Counter
from functools import cache
from itertools import groupby
from typing import NamedTuple

from feltmath.model.cards import ACE, DEUCE, SUITS, face_name
from feltmath.model.deal import View
from feltmath.model.decks import ranks_in_words
from feltmath.model.rankings import faces_in, printed_face
from feltmath.model.schedules import Rows, ranges_of

ONE_CARD, MADE_HAND = "one card", "a made hand"
NUMBERS = ("no", "one", "two", "three", "four", "five")
SETS = {(2,): "a pair", (3,): "three of a kind", (4,): "four of a kind", (2, 2): "two pair"}
BESIDE_WILD_CARDS = {name: f"natural {name}" for name in SETS.values()} | {"a pair": "a natural pair"}


class HoldKind(NamedTuple):
    """Kinds of one family that come together in a list share a line."""

    family: str
    detail: str = ""
    order: tuple[int, ...] = ()  # of the details within a line


def _counted(number: int, noun: str) -> str:
    return f"{NUMBERS[number]} {noun}{'' if number == 1 else 's'}"


class HoldKinds:
    def __init__(self, view: View, rows: Rows) -> None:
        self.view = view
        self.runs = [set(map(printed_face, run)) for run in view.ranking.runs(view.cards)]
        pairs = [hands for hands in ranges_of(view.ranking, view.cards, [rows]) if hands.category == "pair"]
        unpaid = [hands for hands in pairs if rows.sure_row(hands) is None]
        # A high card is one whose pair is paid, where some pairs are and some are not.
        self.high_faces: set[int] = set()
        if unpaid and len(unpaid) < len(pairs):
            self.high_faces = {face for face in view.deck.faces if face > faces_in(unpaid[-1].beyond - 1)[0]}
        self.wild_faces = {card // len(SUITS) + DEUCE for card in view.deck.wild if view.deck.treats_suits_alike}
        self.of = cache(self._of)

    def _of(self, faces: tuple[int, ...], is_suited: bool, wilds: int) -> HoldKind | None:
        """Names the ordinary cards of a hold that draws. It gives None for one that nobody would list."""
        sets = tuple(sorted(Counter(faces).values(), reverse=True))
        ranks = sorted(set(faces), reverse=True)
        if not faces:
            return HoldKind("nothing else" if wilds else "nothing")
        if sets[0] > 1:
            if sets not in SETS:
                return None
            return HoldKind(BESIDE_WILD_CARDS[SETS[sets]] if wilds else SETS[sets], face_name(ranks[0]), (ranks[0],))
        named = "-".join(map(face_name, ranks))
        if len(faces) == 1:
            return HoldKind(ONE_CARD, named, (ranks[0],))
        open_runs = [run for run in self.runs if run.issuperset(faces)]
        to_a = f"{NUMBERS[len(faces) + wilds]} to a"
        highs = len(self.high_faces.intersection(faces))
        high_cards = [_counted(highs, "high card")] if self.high_faces else []
        natural_runs = sum(run.isdisjoint(self.wild_faces) for run in open_runs)
        ways = " and ".join([_counted(natural_runs, "way"), *high_cards])
        is_royal = any(ACE in run and ACE - 1 in run for run in open_runs)
        if is_suited and is_royal:
            return HoldKind(f"{to_a} royal flush", named, tuple(ranks))
        if is_suited and open_runs:
            return HoldKind(f"{to_a} straight flush", ways, (natural_runs, highs))
        if is_suited:
            return HoldKind(f"{to_a} flush", "".join(high_cards), (highs,))
        if open_runs and len(faces) + wilds == self.view.cards - 1:
            return HoldKind(f"{to_a} straight", ways, (natural_runs, highs))
        return HoldKind(f"{NUMBERS[len(faces)]} unsuited cards", named, tuple(ranks)) if is_royal else None


def line_in_words(line: list[HoldKind], still_offered: list[HoldKind]) -> str:
    """Names some kinds of one family. It gives only the details that part them from others still on offer."""
    family = line[0].family
    others = [kind for kind in still_offered if kind.family == family and kind not in line]
    listed = sorted((kind for kind in line if kind in still_offered), key=lambda kind: kind.order, reverse=True)
    if not others and family not in (ONE_CARD, MADE_HAND) and "unsuited" not in family:
        return family
    if family in (ONE_CARD, *SETS.values(), *BESIDE_WILD_CARDS.values()):
        ranks = ranks_in_words(sorted(kind.order[0] for kind in listed), "or")
        return f"{family}: {ranks}{' on top' if family.endswith(SETS[2, 2]) else ''}"
    details = []
    for ways, alike in groupby(listed, key=lambda kind: kind.detail.partition(" and ")[0]):
        is_all_of_them = not any(kind.detail.partition(" and ")[0] == ways for kind in others)
        details += [ways] if is_all_of_them else [kind.detail for kind in alike]
    return f"{family}: {', '.join(details)}"
