"""The rules that the page is working on, as it sends them with each request."""

import re
import tomllib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import tomli_w

from feltmath.errors import FeltmathError, RuleError, unknown
from feltmath.files import text_of_file
from feltmath.model.game import Game
from feltmath.rulefile.built_in import built_in_games
from feltmath.rulefile.chain import MAX_BYTES
from feltmath.rulefile.folders import FilesGiven
from feltmath.rulefile.layers import read_layers
from feltmath.rulefile.load import load_game
from feltmath.rulefile.sheet_values import as_stored
from feltmath.workbench.lines import mistakes_in
from feltmath.workbench.pay_grid import with_edits
from feltmath.workbench.running import Refused, Run


@dataclass(frozen=True)
class Draft:
    name: str  # of the rule file
    text: str
    files: Mapping[str, bytes]  # the others that were opened with it: what it extends, and any logo
    built_in: str | None = None  # the game that it is, until it is changed

    def game(self) -> Game:
        if self.built_in:
            return load_game(self.built_in, files={})
        try:
            return load_game(self.name, files={**self.files, self.name: self.text.encode(errors="replace")})
        except FeltmathError as error:
            raise Refused(str(error), text=self.text, mistakes=mistakes_in(self.text, self.name, error)) from None

    def base(self) -> Mapping[str, Any]:
        """Gives the rules that it extends, as they are merged. Its own must have been found to load."""
        extended = tomllib.loads(self.text.replace("\u00a0", " ")).get("extends")
        return read_layers(extended, FilesGiven(self.files)).table if extended else {}


def draft_of(run: Run) -> Draft:
    """Gives the rules as they now stand, with any pays that were typed in the grid."""
    draft = first_draft_of(run)
    if (text := run.get("text", str, "")) != draft.text:
        draft = replace(draft, text=text, built_in=None)
    if edits := run.get("edits", list):
        draft = replace(draft, text=with_edits(draft.text, draft.game(), draft.base(), edits), built_in=None)
    return draft


def first_draft_of(run: Run) -> Draft:
    """Gives the rules that the user started from."""
    built_in = run.get("built_in", str)
    if built_in is not None:
        _check_it_is_built_in(built_in)
    return Draft(run.get("name", str, "game.toml"), run.get("first_text", str, ""), files_in(run, "files"), built_in)


def _check_it_is_built_in(name: str) -> None:
    if name not in built_in_games():
        raise RuleError(unknown("game", name, built_in_games()))


def of_a_built_in_game(name: str) -> Draft:
    """Spells the game out as a variant, so that a changed copy can pass neither for it nor for its sources."""
    _check_it_is_built_in(name)
    return Draft(f"{name}-variant.toml", _spelt_out(load_game({"extends": name}, files={})), {}, name)


def of_some_files(files: Mapping[str, bytes]) -> Draft:
    """Takes the rule file that none of the others extends. A JSON report is spelt out, so that it can be edited."""
    texts = {
        name: text_of_file(Path(name), FilesGiven(files).read(Path(name), MAX_BYTES))
        for name in files
        if name.lower().endswith((".toml", ".txt"))
    }
    bases = {_name_extended(text) for text in texts.values()}
    reports = [name for name in files if name.lower().endswith(".json")]
    own = [name for name in [*texts, *reports] if name not in bases]
    if len(own) != 1:
        raise Refused(
            "Open one rule file (.toml) or JSON report, together with any files that it extends and its logo."
        )
    (name,) = own
    if name in reports:
        return Draft(f"{Path(name).stem}.toml", _spelt_out(load_game(name, files=files)), {})
    return Draft(name, texts[name], {other: data for other, data in files.items() if other != name})


def _name_extended(text: str) -> str | None:
    """The text may have mistakes still to be mended, so it is searched and not read."""
    found = re.search(r"""(?m)^\s*extends\s*=\s*(["'])(.+?)\1""", text)
    return str(FilesGiven({}).locate(found[2], None)) if found else None


def _spelt_out(game: Game) -> str:
    return tomli_w.dumps(game.rules_and_notes | as_stored(game.sheet))


def files_in(run: Run, field: str) -> dict[str, bytes]:
    try:
        return {name: b64decode(data, validate=True) for name, data in run.get(field, dict, {}).items()}
    except (TypeError, ValueError):
        raise Refused(f"{field}: expected each file in base 64") from None


def for_the_page(name: str, data: bytes) -> dict[str, Any]:
    """Gives a file that the page can save."""
    return {"name": name, "data": b64encode(data).decode()}
