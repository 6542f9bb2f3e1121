"""One function for each command. Each loads only what it needs, so that the command starts quickly."""

from argparse import Namespace
from collections.abc import Callable

from feltmath.cli.shared import HOLDS, emit, pricer_of, show
from feltmath.errors import OptionError, unknown
from feltmath.reports.analysis import analysis_document, count_document, games_document
from feltmath.rules.layers import built_in_games
from feltmath.rules.load import load_game
from feltmath.wagers.record import analysis_record, as_json


def games(options: Namespace) -> int:
    files = built_in_games()
    if options.name is None:
        loaded = {name: load_game(name) for name in files}
        listed = [{"id": name, "name": game.name, "wagers": list(game.wagers)} for name, game in loaded.items()]
        show(options, lambda: games_document(loaded), lambda: {"games": listed})
    elif options.name not in files:
        raise OptionError(unknown("game", options.name, files))
    elif options.format == "json":
        game = load_game(options.name)
        emit(as_json({"game": game.name, "rules": game.rules}).encode())
    else:
        emit(files[options.name].read_bytes())
    return HOLDS


def analyze(options: Namespace) -> int:
    analysis = pricer_of(options).analysis()
    show(options, lambda: analysis_document(analysis), lambda: analysis_record(analysis))
    return HOLDS


def hand(options: Namespace) -> int:
    from feltmath.reports.one_hand import hand_document, hand_record
    from feltmath.wagers.one_hand import study_hand

    study = study_hand(pricer_of(options), " ".join(options.cards), options.upcard)
    show(options, lambda: hand_document(study), lambda: hand_record(study))
    return HOLDS


def count(options: Namespace) -> int:
    from feltmath.counting import census

    ace_low = not options.ace_high_only
    counts = census.count(options.cards, options.ranking, ace_low=ace_low, threads=options.threads, progress=True)
    record = {
        "cards": options.cards,
        "ranking": options.ranking,
        "total": str(sum(counts.values())),
        "counts": {category: str(hands) for category, hands in counts.items()},
    }
    show(options, lambda: count_document(counts, options.cards, options.ranking), lambda: record)
    return HOLDS


COMMANDS: dict[str, Callable[[Namespace], int]] = {job.__name__: job for job in (games, analyze, hand, count)}
