"""The command that lists the built-in games. It counts nothing, so it does not wait for the engine to load."""

import json
from argparse import Namespace

from feltmath.cli.output import HOLDS, emit, show_report
from feltmath.errors import OptionError, unknown
from feltmath.files import as_json
from feltmath.rulefile.built_in import built_in_games
from feltmath.tools.games import games as list_games


def games(options: Namespace) -> int:
    files = built_in_games()
    if options.schema:
        from feltmath.rulefile.schema import json_schema

        emit(f"{json.dumps(json_schema(), indent=1)}\n".encode())
    elif options.name is None:
        show_report(options, list_games())
    elif options.name not in files:
        raise OptionError(unknown("game", options.name, files))
    elif options.format == "json":
        from feltmath.rulefile.load import load_game

        game = load_game(options.name)
        emit(as_json({"game": game.name, "rules": game.rules}).encode())
    else:
        emit(files[options.name].read_bytes())
    return HOLDS
