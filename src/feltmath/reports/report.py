"""What a library call returns where its command prints a document."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from feltmath.reports.document import Document, Heading
from feltmath.reports.writers import render


@dataclass(frozen=True, kw_only=True)
class Report:
    """It prints as the command does, and shows as tables in a notebook. Each form is built only when it is wanted."""

    document: Callable[[], Document] = field(repr=False, compare=False)
    record: Callable[[], dict[str, Any]] = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """Gives what the command prints with --format json."""
        return self.record()

    def __str__(self) -> str:
        return render(self.document(), "text").decode()

    def _repr_html_(self) -> str:
        from feltmath.reports.writers.html import fragment

        document = self.document().in_one_medium(is_a_workbook=False)
        return fragment([Heading(document.title), *document.blocks])
