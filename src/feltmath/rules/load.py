"""From a name, a path or a loaded game to a checked Game."""

import os
from collections.abc import Mapping
from difflib import get_close_matches

from feltmath.errors import RuleError
from feltmath.rules.ante_play import read_ante_play
from feltmath.rules.bonus import check_against_main, read_side_bet
from feltmath.rules.layers import Layers, read_layers
from feltmath.rules.model import FORMAT, AntePlay, Game, Key, Wager
from feltmath.rules.progressive import read_progressive
from feltmath.rules.rankings import FEWEST_CARDS, MOST_CARDS
from feltmath.rules.section import Section, one_of, read_name, whole_number

GameSource = str | os.PathLike[str] | Game

MOST_WAGERS = 50
WAGER_KINDS = {"ante-play": read_ante_play, "side": read_side_bet, "progressive": read_progressive}


def load_game(game: GameSource, *, overrides: Mapping[str, object] | None = None) -> Game:
    """Loads a built-in game or a rule file. `overrides` changes rules by their dotted keys.

    >>> load_game("caribbean-stud", overrides={"wagers.main.dealer_qualifies": "A-Q"}).name
    'Caribbean Stud'
    """
    if overrides is not None and not isinstance(overrides, Mapping):
        raise RuleError("overrides must map dotted keys to values")
    if isinstance(game, Game) and not overrides:
        return game
    layers = _layers_of(game) if isinstance(game, Game) else read_layers(game)
    layers.override(overrides or {})
    return _read_game(layers)


def changed(game: Game, changes: Mapping[Key, object]) -> Game:
    layers = _layers_of(game)
    layers.override(changes, game.name)
    return _read_game(layers)


def _layers_of(game: Game) -> Layers:
    layers = Layers(game.name)
    layers.lay(game.rules, None)
    return layers


def _read_game(layers: Layers) -> Game:
    top = Section(layers.table, (), layers.source_of)
    top.allow(["format", "name", "extends", "cards", "wagers"])
    if "extends" in top.table:
        raise top.error("can only be given in a rule file", "extends")
    top.take("format", whole_number(FORMAT, FORMAT), FORMAT)
    name = top.take("name", read_name, "Unnamed game")
    cards = top.take("cards", whole_number(FEWEST_CARDS, MOST_CARDS))
    listed = top.section("wagers")
    wagers: dict[str, Wager] = {}
    for wager_id in listed.ids(MOST_WAGERS):
        section = listed.section(wager_id)
        if "kind" not in section.table and (meant := get_close_matches(wager_id, set(listed.table) - {wager_id}, n=1)):
            raise section.error(f"is a new wager with no kind; did you mean {meant[0]!r}?")
        if "kind" not in section.table and (meant := get_close_matches("kind", section.table, n=1)):
            raise section.error("unknown key; did you mean 'kind'?", meant[0])
        wager = WAGER_KINDS[section.take("kind", one_of(WAGER_KINDS, "kind"))](section, cards)
        if isinstance(wager, AntePlay) and any(isinstance(earlier, AntePlay) for earlier in wagers.values()):
            raise section.error("a game has at most one ante-play wager", "kind")
        wagers[wager_id] = wager
    game = Game(name, cards, wagers, top.resolved)
    for wager in wagers.values():
        check_against_main(wager, game.main, listed)
    return game
