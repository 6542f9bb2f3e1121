"""Reads named strategies: lists of conditions on the hand and the upcard. They are data, never code."""

import re
from collections.abc import Mapping

from feltmath.errors import RuleError, quoted
from feltmath.rules.cards import face_name, face_of
from feltmath.rules.model import PlayRule
from feltmath.rules.rankings import Ranking
from feltmath.rules.section import Section, one_of, read_switch, whole_number
from feltmath.rules.thresholds import Threshold, read_threshold

OPTIMAL = "optimal"
ALWAYS_PLAY = "always-play"
MOST_STRATEGIES = 50
MOST_LINES = 200

_FACE = r"(?:10|[2-9TJQKA])"


def read_strategies(section: Section, ranking: Ranking, cards: int) -> dict[str, tuple[PlayRule, ...]]:
    strategies = {}
    for name in section.ids(MOST_STRATEGIES):
        lines = section.table[name]
        if name.lower() in (OPTIMAL, ALWAYS_PLAY):
            raise section.error("is the name of a built-in strategy", name)
        if not isinstance(lines, list) or not all(isinstance(line, Mapping) for line in lines):
            raise section.error('expected a list of conditions, such as [{ at_least = "pair" }]', name)
        if not 0 < len(lines) <= MOST_LINES:
            raise section.error(f"needs 1 to {MOST_LINES} conditions", name)
        parts = [Section(line, (*section.key, name, str(n)), section.source_of) for n, line in enumerate(lines, 1)]
        strategies[name] = tuple(_read_line(part, ranking, cards) for part in parts)
        section.resolved[name] = [part.resolved for part in parts]
    return strategies


def _read_line(line: Section, ranking: Ranking, cards: int) -> PlayRule:
    def read_hand(text: object) -> Threshold:
        return read_threshold(text, ranking, cards)

    line.allow(PlayRule.__dataclass_fields__)
    rule = PlayRule(
        at_least=line.optional("at_least", read_hand),
        below=line.optional("below", read_hand),
        holds_any=line.optional("holds_any", _read_faces, spell_faces),
        upcard=line.optional("upcard", _read_faces, spell_faces),
        upcard_matches=line.optional("upcard_matches", read_switch),
        upcard_below_card=line.optional("upcard_below_card", whole_number(1, cards)),
        action=line.take("action", one_of(["max", "min", "fold"], "action"), "max"),
    )
    if rule.at_least and rule.below and rule.below.strength <= rule.at_least.strength:
        raise line.error("is not above at_least, so no hand fits", "below")
    return rule


def _read_faces(value: object) -> frozenset[int]:
    faces: set[int] = set()
    for part in re.split(r"[\s,]+", re.sub(r"\s*\.\.\s*", "..", str(value).strip().upper())):
        if not (span := re.fullmatch(rf"({_FACE})(?:\.\.({_FACE}))?", part)):
            raise RuleError(f'expected ranks such as "A K" or "2..Q", not {quoted(value)}')
        low, high = face_of(span[1]), face_of(span[2] or span[1])
        if low > high:
            raise RuleError(f"{quoted(part)} runs downwards; a range goes from low to high, and the ace is high")
        faces.update(range(low, high + 1))
    return frozenset(faces)


def spell_faces(faces: frozenset[int]) -> str:
    if len(faces) > 2 and len(faces) == max(faces) - min(faces) + 1:
        return f"{face_name(min(faces))}..{face_name(max(faces))}"
    return " ".join(face_name(face) for face in sorted(faces, reverse=True))
