"""Lets results show as tables in a notebook, without the layers that make them importing the reports."""

from collections.abc import Callable
from typing import Any, ClassVar


class ShownInNotebook:
    render: ClassVar[Callable[[Any], str]]  # set where the package is put together

    def _repr_html_(self) -> str:
        return ShownInNotebook.render(self)
