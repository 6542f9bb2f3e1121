"""What a column holds, going by its title."""

import unicodedata
from collections.abc import Mapping

from feltmath.errors import OptionError, unknown
from feltmath.rules.rankings import squashed, words_in

LABEL, PAY, COUNT, PROBABILITY, ONE_IN, CONTRIBUTION = (
    "outcome",
    "pay",
    "count",
    "probability",
    "one-in",
    "contribution",
)
STAKE, IGNORE = "stake", "ignore"
FREQUENCIES = (COUNT, PROBABILITY, ONE_IN, CONTRIBUTION)
ROLES = (LABEL, PAY, *FREQUENCIES, STAKE, IGNORE)

# The first entry with a word in the title decides. Where it gives several roles, the figures choose among them.
_VOCABULARY = (
    ("note notes comment comments remark remarks share id time timestamp date", ()),
    ("return returns contribution contrib ev expectation rtp payback", (CONTRIBUTION,)),
    ("cycle", (ONE_IN, COUNT)),
    (
        "probability probabilities prob chance likelihood wahrscheinlichkeit probabilite probabilidad",
        (PROBABILITY, ONE_IN),
    ),
    ("pay pays paid payout payouts payoff net award prize profit auszahlung", (PAY,)),
    ("combinations combos ways count counts permutations occurrences hits deals observed rounds times", (COUNT,)),
    ("frequency freq", (COUNT, PROBABILITY, ONE_IN)),
    ("odds", (PAY, ONE_IN)),
    ("outcome hand event result description category", (LABEL,)),
)


def roles_of(title: str, chosen: Mapping[str, str]) -> tuple[str, ...]:
    """Nothing, for a title that does not say."""
    if squashed(title) in chosen:
        return (chosen[squashed(title)],)
    words = words_in("".join(c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c)))
    if any(words[n : n + 2] == ["1", "in"] for n in range(len(words))):
        return (ONE_IN,)
    if words[:2] == ["expected", "value"]:
        return (CONTRIBUTION,)
    if words in (["stake"], ["bet"], ["ante"]):
        return (STAKE,)
    if words in (["hands"], ["number"], ["n"], ["number", "of", "hands"]):
        return (COUNT,)
    return next((roles for known, roles in _VOCABULARY if set(known.split()) & set(words)), ())


def read_roles(columns: Mapping[str, str] | None) -> dict[str, str]:
    for role in (columns or {}).values():
        if role not in ROLES:
            raise OptionError(unknown("column role", role, ROLES))
    return {squashed(title): role for title, role in (columns or {}).items()}
