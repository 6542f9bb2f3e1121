"""A hand named as a threshold to reach: "A-K", "3-card 9-high", "pair of 4s", "T86"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from feltmath.errors import RuleError, quoted
from feltmath.model.cards import face_name, face_of
from feltmath.model.rankings import CATEGORY_NAMES, CATEGORY_WORDS, Category, Ranking, faces_in, strength_from, words_in

MAX_THRESHOLD_LENGTH = 100

# A word is looked up without its last "s", which makes "sixes" into "sixe".
_FACE_WORDS = {"deuce": "2", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6", "sixe": "6", "seven": "7"}
_FACE_WORDS |= {"eight": "8", "nine": "9", "ten": "t", "jack": "j", "queen": "q", "king": "k", "ace": "a"}
_FILLERS = {"of", "high", "or", "better", "higher", "and", "with", "s"}


@dataclass(frozen=True)
class Threshold:
    """The weakest hand of a category that starts with these faces, and every better hand."""

    ranking: Ranking
    category: str
    faces: tuple[int, ...] = ()

    @property
    def strength(self) -> int:
        return strength_from(self.ranking.number(self.category), self.faces)

    def takes_any_hand(self, cards: int) -> bool:
        return not self.faces and self.category == self.ranking.possible(cards)[-1]

    def __str__(self) -> str:
        category = self.ranking.category(self.category)
        spelled = "-".join(map(face_name, self.faces))
        if not self.faces:
            return self.category
        if len(self.faces) == 1:
            spelled += "-high"
        if self.ranking.by_length:
            whole = len(self.faces) == len(category.sets) > 1
            return spelled if whole else f"{len(category.sets)}-card {spelled}"
        if len(self.faces) == category.sets[0] > 1:
            return f"{self.category} of {face_name(self.faces[0])}s"
        return spelled if category is self.ranking.categories[0] else f"{self.category} {spelled}"


def hand_name(ranking: Ranking, strength: int) -> str:
    return str(Threshold(ranking, ranking.category_of(strength), faces_in(strength)))


def read_threshold(text: object, ranking: Ranking, cards: int) -> Threshold:
    examples = '"3-card 9-high" or "T86"' if ranking.by_length else '"A-K", "Q-high", "pair" or "pair of 4s"'
    unreadable = RuleError(f"cannot read {quoted(text)} as a {ranking.name} hand; write it like {examples}")
    if not isinstance(text, str) or len(text) > MAX_THRESHOLD_LENGTH:
        raise unreadable
    words = words_in(text)
    if words in (["any"], ["always"], ["any", "hand"]):
        return Threshold(ranking, ranking.possible(cards)[-1])
    name, rest = _take_category(words, ranking)
    fillers = _FILLERS | {"flush"} if ranking.by_length else _FILLERS
    faces = read_faces([word for word in rest if word not in fillers])
    if faces is None or not (name or faces) or (ranking.by_length and not name and "high" in rest):
        raise unreadable
    if not name and not ranking.by_length and any(word.endswith("s") for word in rest):
        faces *= 2  # "jacks or better", "aces and kings"
    if not name:
        name = _category_from(faces, ranking)
    leading = _leading(faces, ranking, ranking.category(name)) if name in ranking.possible(cards) else None
    if leading is None:
        raise RuleError(f"{quoted(text)} cannot occur in a {cards}-card hand under the {ranking.name} ranking")
    return Threshold(ranking, name, leading)


def _take_category(words: list[str], ranking: Ranking) -> tuple[str | None, list[str]]:
    """Gives the category that some words name, if any, and the words that are left."""
    if words[:1] == ["a"] and words[1:2] in (["pair"], ["straight"], ["flush"], ["full"]):
        words = words[1:]
    if ranking.by_length:
        if words[1:2] == ["card"] and words[0].isdecimal():
            return f"{words[0]}-card flush", words[2:]
        return None, words
    for spelling, wanted in CATEGORY_WORDS.items():
        for start in range(len(words)):
            if words[start : start + len(wanted)] == wanted:
                return CATEGORY_NAMES[spelling], words[:start] + words[start + len(wanted) :]
    return None, words


def read_faces(words: list[str]) -> list[int] | None:
    singulars = [word.removesuffix("s") for word in words]
    letters = "".join(_FACE_WORDS.get(word, word) for word in singulars)
    if not re.fullmatch(r"(10|[2-9tjqka])*", letters):
        return None
    return [face_of(name) for name in re.findall(r"10|.", letters)]


def _category_from(faces: list[int], ranking: Ranking) -> str:
    """Gives the weakest category whose hands can start with these faces, or "" if there is none."""
    if ranking.by_length:
        return f"{len(faces)}-card flush"
    sets = tuple(sorted(Counter(faces).values(), reverse=True))
    whole_run = ranking.is_a_straight(tuple(faces))
    fitting = (each.name for each in ranking.categories if each.sets[: len(sets)] == sets and each.run == whole_run)
    return next(fitting, "")


def _leading(faces: list[int], ranking: Ranking, category: Category) -> tuple[int, ...] | None:
    """Gives the faces as a strength holds them, or None when no hand of the category starts with them."""
    if not faces:
        return ()
    if category.all_wild:
        return None
    held = Counter(faces)
    if category.sets[0] == 1 or max(held.values()) > 1:
        ordered = sorted(held, key=lambda face: (held[face], face), reverse=True)
        if any(held[face] != times for face, times in zip(ordered, category.sets, strict=False)):
            return None
    else:
        ordered = faces  # "pair of 4s" names each set once
    if category.run and len(ordered) == len(category.sets):
        return ranking.run_of(tuple(ordered))
    if len(ordered) > len(category.sets) or not any(_hands_from(tuple(ordered), ranking, category)):
        return None
    return tuple(face for face, times in zip(ordered, category.sets, strict=False) for _ in range(times))


def _hands_from(faces: tuple[int, ...], ranking: Ranking, category: Category) -> Iterator[tuple[int, ...]]:
    """Gives each hand of a category that starts with these faces. A hand here has one face for each set."""
    sets = category.sets
    if category.run:
        yield from (run for run in ranking.runs(len(sets)) if run[: len(faces)] == faces)
    elif any(sets[index] == sets[index - 1] and faces[index] > faces[index - 1] for index in range(1, len(faces))):
        return  # sets of one size must come in falling order
    elif len(faces) < len(sets):
        for face in set(ranking.deck.faces) - set(faces):
            yield from _hands_from((*faces, face), ranking, category)
    elif not set(faces) <= set(ranking.deck.faces):
        return
    elif ranking.by_length or sets[0] > 1 or not ranking.is_a_straight(faces):
        yield faces
