"""Makes a checked Game from a name, a path, a dict of rules or a loaded game."""

import os
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from feltmath.errors import RuleError
from feltmath.model.amounts import USUAL_CURRENCY, in_a_list
from feltmath.model.deal import Pile
from feltmath.model.decks import STANDARD_DECK, Deck
from feltmath.model.game import READING, RULE, Game, Note, Reading, Wager
from feltmath.model.key_paths import KeyPath
from feltmath.rulefile.currency import read_currency
from feltmath.rulefile.decks import read_deck, read_rankings, unused_rankings
from feltmath.rulefile.folders import DISK, Folder, folder_of
from feltmath.rulefile.key_check import check_keys
from feltmath.rulefile.keys import RULE_FILE, WAGER
from feltmath.rulefile.kinds.ante_play import dealers_piles, players_pile, read_ante_play
from feltmath.rulefile.kinds.draw import read_draw
from feltmath.rulefile.kinds.pai_gow import read_pai_gow
from feltmath.rulefile.kinds.progressive import read_progressive
from feltmath.rulefile.kinds.shared_board import read_shared_board
from feltmath.rulefile.kinds.side import read_side_bet
from feltmath.rulefile.kinds.streets import read_streets
from feltmath.rulefile.layers import Layers, read_layers
from feltmath.rulefile.mistakes import Mistakes
from feltmath.rulefile.notes import check_the_paytables_named, set_notes_aside, with_notes
from feltmath.rulefile.section import Section
from feltmath.rulefile.setting import Setting
from feltmath.rulefile.sheet_settings import read_sheet_settings
from feltmath.rulefile.values import one_of

MAX_HANDS = 2**63 - 1  # counts are held in 64 bits

GameSource = str | os.PathLike[str] | Mapping[str, Any] | Game

# A main wager says how the round is dealt and played. The others are then read against that round.
MAIN_KINDS = {
    "ante-play": read_ante_play,
    "streets": read_streets,
    "shared-board": read_shared_board,
    "draw": read_draw,
    "pai-gow": read_pai_gow,
}
SIDE_KINDS = {"side": read_side_bet, "progressive": read_progressive}


def load_game(
    game: GameSource, *, overrides: Mapping[str, object] | None = None, files: Mapping[str, bytes] | None = None
) -> Game:
    """Loads a built-in game, a rule file or a dict of rules. `overrides` changes rules by their dotted keys.

    With `files`, a rule file and whatever it names are taken from among those, and never from the disk.

    >>> load_game("caribbean-stud", overrides={"wagers.main.dealer_qualifies": "A-Q"}).name
    'Caribbean Stud'
    """
    if overrides is not None and not isinstance(overrides, Mapping):
        raise RuleError("overrides must map dotted keys to values")
    if isinstance(game, Game) and not overrides:
        return game
    folder = folder_of(files)
    layers = _layers_of(game, folder) if isinstance(game, Game) else read_layers(game, folder)
    layers.override(overrides or {})
    return _read_game(layers)


def changed(game: Game, changes: Mapping[KeyPath, object]) -> Game:
    """Gives a loaded game with some of its rules changed."""
    layers = _layers_of(game)
    layers.override(changes, game.name)
    return _read_game(layers)


def _layers_of(game: Game, files: Folder = DISK) -> Layers:
    layers = Layers(game.name, files=files)
    layers.lay(game.rules_and_notes | {"sheet": game.sheet.as_a_table()}, origin=None)
    return layers


def _read_game(layers: Layers) -> Game:
    mistakes = Mistakes(layers.table, layers.source_of)
    for mistake in layers.mistakes:
        mistakes.add(mistake)
    check_keys(layers.table, mistakes)
    top = Section(layers.table, (), RULE_FILE, mistakes)
    game = top.attempt(lambda: _build_game(top), fallback=None)
    mistakes.report()
    assert game
    return game


def _build_game(top: Section) -> Game:
    if "extends" in top.table:
        raise top.error("can only be given in a rule file", "extends")
    top.value("format")
    name = top.attempt(lambda: top.value("name"), fallback="")
    cards = top.attempt(lambda: top.value("cards"), fallback=None)
    currency = top.attempt(lambda: read_currency(top), fallback=None)
    top.currency = currency or USUAL_CURRENCY
    deck = read_deck(top)
    top.rankings = read_rankings(top, deck)
    listed = top.section("wagers")
    sections = listed.read_each(lambda wager_id: _wager_section(listed, wager_id))
    has_a_main_wager = any(_kind_of(section) in MAIN_KINDS for section in sections.values())
    if len(sections) < len(listed.table) and not has_a_main_wager:  # the one whose kind is unknown may be it
        listed.stop_at_any_mistake()
    if cards is None:
        top.stop_at_any_mistake()
    assert cards
    notes = {wager_id: set_notes_aside(section) for wager_id, section in sections.items()}
    for wager_id, section in sections.items():
        check_the_paytables_named(notes[wager_id], section)

    main = _read_main_wager(list(sections.values()), cards, deck)
    setting = Setting(_piles_of(main, cards, deck), main)
    if deck.is_a_shoe and deck.ways_to_deal([cards]) > MAX_HANDS:
        raise top.error(f"gives more than {MAX_HANDS:.1e} hands of {cards} cards; use fewer packs", "deck")
    if (dealt := sum(pile.cards for pile in setting.piles)) > deck.size:
        raise top.error(f"has {deck.size} cards, and a round needs {dealt}", "deck")

    def read_wager(wager_id: str) -> Wager:
        if main and wager_id == main.id:
            return main
        section = sections[wager_id]
        read = SIDE_KINDS[_kind_of(section)]
        return read(section, setting)

    wagers = listed.read_each(read_wager, only=sections)
    top.stop_at_any_mistake()
    for wager_id, wager in wagers.items():
        is_a_side_bet = main is not None and wager is not main
        if not is_a_side_bet:
            basis = Note(READING if deck == STANDARD_DECK else RULE)  # any other deck has been stated
            readings = (Reading("deck", "What is the deck?", deck.words, note=basis), *wager.readings)
            wager = replace(wager, readings=readings, cautions=(*wager.cautions, *unused_rankings(top)))
        wagers[wager_id] = with_notes(wager, notes[wager_id], is_a_side_bet)
    resolved_notes = {wager_id: section.resolved for wager_id, section in notes.items() if section.resolved}
    return Game(name, cards, setting.piles, wagers, top.resolved, resolved_notes, currency, read_sheet_settings(top))


def _wager_section(listed: Section, wager_id: str) -> Section:
    """Reads the wager's kind, which says what keys it takes."""
    section = listed.section(wager_id)
    if "kind" not in section.table:
        if meant := get_close_matches(wager_id, set(listed.table) - {wager_id}, n=1):
            raise section.error(f"is a new wager with no kind; did you mean {meant[0]!r}?")
        if meant := get_close_matches("kind", section.table, n=1):
            raise section.error("unknown key; did you mean 'kind'?", meant[0])
    kind = section.take("kind", one_of(WAGER.kinds, "kind"))
    section.shape = WAGER.kinds[kind]
    return section


def _kind_of(wager: Section) -> str:
    return str(wager.resolved["kind"])


def _read_main_wager(sections: list[Section], cards: int, deck: Deck) -> Wager | None:
    mains = [section for section in sections if _kind_of(section) in MAIN_KINDS]
    if len(mains) > 1:
        raise mains[1].error(f"a game has at most one main wager, of kind {in_a_list(list(MAIN_KINDS), 'or')}", "kind")
    if not mains:
        return None
    if deck.is_a_shoe:
        raise mains[0].error("feltmath can count several packs only for a game that has side bets alone", "kind")
    read = MAIN_KINDS[_kind_of(mains[0])]
    return read(mains[0], cards)


def _piles_of(main: Wager | None, cards: int, deck: Deck) -> tuple[Pile, ...]:
    if main is None:  # a side bet can still be on both hands
        has_a_dealer = not deck.is_a_shoe and 2 * cards <= deck.size
        return (players_pile(cards), *dealers_piles(cards if has_a_dealer else 0, shown=0))
    dealers = main.dealer.piles if main.dealer else ()
    return tuple(dict.fromkeys(main.players_cards.piles + dealers + main.stub))  # a shared board is in both hands
