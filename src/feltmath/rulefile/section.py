"""A table of a rule file, being read. It names the place of each mistake, and keeps what was read in one spelling."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeVar

from feltmath.errors import FeltmathError
from feltmath.model.amounts import USUAL_CURRENCY, stored
from feltmath.model.key_paths import KeyPath
from feltmath.model.rankings import RANKINGS, Ranking
from feltmath.rulefile.key_check import check_form
from feltmath.rulefile.mistakes import Mistake, Mistakes
from feltmath.rulefile.shapes import Hashed, Key, Keys, ListOf, Scalar, ScalarOrTable, Shape, shape_under
from feltmath.rulefile.values import one_of

Value = TypeVar("Value")
Fallback = TypeVar("Fallback")


def _as_stored(value: Any) -> Any:
    if isinstance(value, Fraction):
        return stored(value)
    return value if isinstance(value, bool | int) else str(value)


@dataclass(eq=False)
class Section:
    """One table of the rules. Each key that is read from it goes into `resolved`, in the order of reading."""

    table: Mapping[str, Any]
    key: KeyPath
    shape: Shape  # from keys.py
    mistakes: Mistakes
    currency: str = USUAL_CURRENCY
    rankings: Mapping[str, Ranking] = field(default_factory=lambda: RANKINGS)  # on the game's deck
    resolved: dict[str, Any] = field(default_factory=dict)  # what was read, in its one standard spelling

    def value(self, name: str, default: object = None, store: Callable[[Any], Any] = _as_stored) -> Any:
        """Reads a key just as keys.py says.

        `default` is for a key whose default rests on other rules. `store` gives the form that `resolved` keeps.
        """
        shape = shape_under(self.shape, name)
        scalar = shape.scalar if isinstance(shape, ScalarOrTable) else shape
        assert isinstance(scalar, Scalar)
        assert scalar.read
        return self.take(name, scalar.read, default, store)

    def ranking(self, default: Ranking | None = None) -> Ranking:
        known = {**self.rankings, default.name: default} if default else self.rankings
        return known[self.take("ranking", one_of(known, "ranking"), default.name if default else None)]

    def optional_value(self, name: str, store: Callable[[Any], Any] = _as_stored) -> Any:
        return self.value(name, store=store) if name in self.table else None

    def take(
        self,
        name: str,
        read: Callable[[Any], Value],
        default: object = None,
        store: Callable[[Value], Any] = _as_stored,
    ) -> Value:
        """Reads a key whose meaning rests on other rules."""
        known = self._known(name)
        if default is None and known:
            default = known.default
        if name not in self.table and default is None:
            raise self.error("is missing", name)
        value = self.checked(name, lambda: read(self.table.get(name, default)))
        hashed = known.hashed if known else Hashed.ALWAYS
        if hashed is Hashed.ALWAYS or (hashed is Hashed.UNLESS_DEFAULT and value != read(default)):
            self.resolved[name] = store(value)
        return value

    def optional(
        self, name: str, read: Callable[[Any], Value], store: Callable[[Value], Any] = _as_stored
    ) -> Value | None:
        return self.take(name, read, store=store) if name in self.table else None

    def section(self, name: str, required: bool = True) -> "Section":
        """Opens the table under a key."""
        table = self.table.get(name, {})
        shape = shape_under(self.shape, name)
        assert shape
        check_form(table, shape, (*self.key, name))
        if required and not table:
            raise self.error("is missing or empty", name)
        inner = replace(self, table=table, key=(*self.key, name), shape=shape, resolved={})
        if table:
            self.resolved[name] = inner.resolved
        return inner

    def sections(self, name: str) -> list["Section"]:
        """Reads a list of tables. Each is known by its number, from 1."""
        tables = self.table[name]
        shape = shape_under(self.shape, name)
        assert isinstance(shape, ListOf)
        check_form(tables, shape, (*self.key, name))
        listed = [
            replace(self, table=table, key=(*self.key, name, str(number)), shape=shape.each, resolved={})
            for number, table in enumerate(tables, 1)
        ]
        self.resolved[name] = [each.resolved for each in listed]
        return listed

    def error(self, message: object, *names: str) -> Mistake:
        return Mistake((*self.key, *names), message)

    def checked(self, name: str, work: Callable[[], Value]) -> Value:
        """Does some work, and reports any fault in it as a mistake at the key `name`."""
        try:
            return work()
        except FeltmathError as error:
            raise self.error(error, name) from None

    def attempt(self, work: Callable[[], Value], fallback: Fallback) -> Value | Fallback:
        """Notes any mistake in `work` and goes on, so as to find the others. No game is made from a fallback."""
        try:
            return work()
        except Mistake as mistake:
            self.mistakes.add(mistake)
            return fallback

    def read_each(self, read: Callable[[str], Value], only: Iterable[str] | None = None) -> dict[str, Value]:
        """Reads every entry of the table by its name. One that has a mistake is noted, and left out."""
        values = {}
        names = self.table if only is None else only
        for name in names:
            try:
                values[name] = read(name)
            except Mistake as mistake:
                self.mistakes.add(mistake)
        return values

    def stop_at_any_mistake(self) -> None:
        """Raises the first mistake noted in this table. Call it before work that needs the whole table to be right."""
        if found := self.mistakes.within(self.key):
            raise found[0]

    def _known(self, name: str) -> Key | None:
        shape = self.shape.table if isinstance(self.shape, ScalarOrTable) else self.shape
        return shape.keys[name] if isinstance(shape, Keys) else None
