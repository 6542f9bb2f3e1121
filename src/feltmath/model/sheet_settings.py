"""What the author of a rule file says about its math sheet. No figure and no hash rests on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# In the order in which they are printed.
SECTIONS = (
    *("summary", "rules", "interpretations", "examples", "returns", "awards", "checks", "strategy", "volatility"),
    *("progressives", "method", "conclusion", "signatures", "appendices"),
)
ALWAYS_PRINTED = ("summary", "rules", "interpretations", "returns")  # without these, the figures could mislead
OPTIONAL_SECTIONS = tuple(name for name in SECTIONS if name not in ALWAYS_PRINTED)
USUAL_SIGNATURES = ("Prepared by", "Reviewed by")


@dataclass(frozen=True)
class Logo:
    name: str
    picture: bytes | None = field(default=None, repr=False)
    fault: str = ""  # why there is no picture. Only a sheet needs one, so no other command is stopped by this


class Revision(NamedTuple):
    revision: str
    date: str
    author: str
    changes: str


@dataclass(frozen=True)
class SheetSettings:
    logo: Logo | None = None
    omit: tuple[str, ...] = ()
    signatures: tuple[str, ...] = USUAL_SIGNATURES
    revisions: tuple[Revision, ...] = ()
    paragraphs: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by section
    acknowledged: Mapping[str, str] = field(default_factory=dict)  # the author's reason, by some words of a warning

    def reason_for(self, warning: str) -> str | None:
        reasons = (reason for words, reason in self.acknowledged.items() if words.casefold() in warning.casefold())
        return next(reasons, None)

    def as_a_table(self) -> dict[str, Any]:
        """Gives the settings as a rule file would have them, without those that are left at their defaults."""
        table = {
            "logo": self.logo,
            "omit": list(self.omit),
            "signatures": None if self.signatures == USUAL_SIGNATURES else list(self.signatures),
            "revisions": [{key: text for key, text in each._asdict().items() if text} for each in self.revisions],
            "paragraphs": {section: "\n\n".join(own) for section, own in self.paragraphs.items()},
            "acknowledged": dict(self.acknowledged),
        }
        return {key: value for key, value in table.items() if value}
