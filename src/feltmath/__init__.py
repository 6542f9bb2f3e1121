"""Exact odds for casino table games.

The public API is the names in `__all__`, and `feltmath.testing`. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from feltmath.errors import FeltmathError
from feltmath.version import VERSION

if TYPE_CHECKING:
    from feltmath.counting.census import count
    from feltmath.counting.hands import Hand, categories_of, evaluate, evaluate_many
    from feltmath.model.game import Game
    from feltmath.rulefile.load import load_game
    from feltmath.solve.functions import Situation
    from feltmath.tools.analyze import Analysis, ProgressiveResult, Result, analyze
    from feltmath.tools.audit import audit
    from feltmath.tools.charts.public import strategy
    from feltmath.tools.check import check
    from feltmath.tools.compare import compare, sweep
    from feltmath.tools.design import design
    from feltmath.tools.games import games
    from feltmath.tools.hand.public import hand
    from feltmath.tools.monitor import monitor
    from feltmath.tools.protection import protection
    from feltmath.tools.risk import risk
    from feltmath.tools.settlement.deals_file import write_deals
    from feltmath.tools.sheet import sheet
    from feltmath.tools.simulate import simulate
    from feltmath.tools.verify import verify

__version__ = VERSION
__all__ = [
    "Analysis",
    "FeltmathError",
    "Game",
    "Hand",
    "ProgressiveResult",
    "Result",
    "Situation",
    "analyze",
    "audit",
    "categories_of",
    "check",
    "compare",
    "count",
    "design",
    "evaluate",
    "evaluate_many",
    "games",
    "hand",
    "load_game",
    "monitor",
    "protection",
    "risk",
    "sheet",
    "simulate",
    "strategy",
    "sweep",
    "verify",
    "write_deals",
]

# Each is loaded on first use, so that a program waits only for what it needs.
_TOOLS = ("audit", "check", "design", "games", "monitor", "protection", "risk", "sheet", "simulate", "verify")
_MODULE_OF = {
    **{name: f"tools.{name}" for name in _TOOLS},
    **dict.fromkeys(["Hand", "categories_of", "evaluate", "evaluate_many"], "counting.hands"),
    **dict.fromkeys(["Analysis", "ProgressiveResult", "Result", "analyze"], "tools.analyze"),
    **dict.fromkeys(["compare", "sweep"], "tools.compare"),
    "Game": "model.game",
    "Situation": "solve.functions",
    "count": "counting.census",
    "hand": "tools.hand.public",
    "load_game": "rulefile.load",
    "strategy": "tools.charts.public",
    "write_deals": "tools.settlement.deals_file",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'feltmath' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"feltmath.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
