"""The commands and their flags. docs/commands.md describes them."""

from argparse import SUPPRESS, Action, ArgumentError, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from typing import Any

from feltmath.version import VERSION

SHARED_FLAGS: dict[str, dict[str, Any]] = {
    "wager": {"metavar": "ID", "help": "only this wager"},
    "paytable": {"metavar": "ID", "help": "only this paytable"},
    "strategy": {
        "metavar": "NAME",
        "default": "optimal",
        "help": "optimal (the default), always-play, a threshold hand such as T86, or a name from the rule file",
    },
    "stake": {"metavar": "AMOUNT", "help": "the initial wager in money, for a payout cap or a pay in money"},
    "meter": {"metavar": "[ID=]AMOUNT", "action": "append", "help": "a progressive meter's level; repeat for each"},
    "set": {"metavar": "KEY=VALUE", "action": "append", "help": "change one rule: wagers.main.dealer_qualifies=A-Q"},
    "threads": {"metavar": "N", "type": int, "help": "default: every core"},
    "format": {"choices": ["text", "markdown", "csv", "json"], "default": "text", "type": str.lower},
}
TABLE_FLAGS = "wager paytable strategy stake meter"

# Their --wager and --paytable can be repeated.
COMMANDS_FOR_SEVERAL_TABLES = ("analyze", "compare", "sweep", "sheet", "audit", "simulate")
GROUPS = {
    "To work in a browser": ("serve",),
    "To look at a game": ("games", "analyze", "hand", "strategy", "count"),
    "To design a game and write it up": ("compare", "sweep", "design", "risk", "protection", "sheet"),
    "To check someone else's figures, or a live table": ("verify", "audit", "monitor"),
    "To test a game's own code": ("check", "deals", "simulate"),
}
EXAMPLE = """For example:
  feltmath analyze top-flush --summary
  feltmath sheet caribbean-stud --out sheet

`feltmath COMMAND --help` lists a command's flags.
Exit status: 0 done, or it holds; 1 a comparison failed; 2 bad input."""


class StoreOnce(Action):
    """Refuses a second value, which would otherwise take the place of the first without a word."""

    def __call__(self, parser: ArgumentParser, namespace: Namespace, values: Any, flag: str | None = None) -> None:
        first = vars(namespace).setdefault(f"first {self.dest}", values)
        if first != values:
            raise ArgumentError(self, f"is given twice, as {first} and {values}, and this command takes one")
        setattr(namespace, self.dest, values)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="feltmath",
        description="Exact odds for casino table games.",
        usage="feltmath COMMAND ...",
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"feltmath {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="feltmath", help=SUPPRESS)
    jobs: dict[str, str] = {}

    def command(name: str, job: str, flags: str = "", game: bool = True, prints: bool = True) -> ArgumentParser:
        jobs[name] = job
        sub = commands.add_parser(name, description=job[0].upper() + job[1:] + ".", allow_abbrev=False)
        sub.register("action", None, StoreOnce)  # for every flag that names no action of its own
        shared = flags.split()
        if game:
            sub.add_argument("game", metavar="GAME", help="a built-in game's name, or the path of a rule file")
            shared += ["set", "threads"]
        for flag in [*shared, "format"] if prints else shared:
            settings = SHARED_FLAGS[flag]
            if name in COMMANDS_FOR_SEVERAL_TABLES and flag in ("wager", "paytable"):
                settings = settings | {"action": "append", "help": f"only this {flag}; repeat it for more"}
            sub.add_argument(f"--{flag}", **settings)
        return sub

    serve = command(
        "serve", "open the workbench: design a game, verify a document, try a hand", game=False, prints=False
    )
    serve.add_argument("--port", type=int, default=0, metavar="N", help="default: any that is free")
    serve.add_argument("--no-browser", action="store_true", help="only print the address")

    games = command("games", "list the built-in games, or print one's rule file", game=False)
    printed = games.add_mutually_exclusive_group()
    printed.add_argument("name", metavar="NAME", nargs="?")
    printed.add_argument("--schema", action="store_true", help="print the JSON Schema of rule files, for an editor")

    analyze = command("analyze", "print the exact return table of every wager and paytable", TABLE_FLAGS)
    analyze.add_argument("--summary", action="store_true", help="print the summary alone")

    compare = command("compare", "set games or variants side by side", f"{TABLE_FLAGS} threads", game=False)
    compare.add_argument("games", metavar="GAME", nargs="+", help="built-in games' names, or the paths of rule files")
    sweep = command("sweep", "show how the return moves as one rule takes each of some values", TABLE_FLAGS)
    sweep.add_argument("key", metavar="KEY", help="as for --set, such as wagers.main.paytables.1.flush")
    sweep.add_argument("values", metavar="VALUE", nargs="+")
    for comparison in (compare, sweep):
        comparison.add_argument("--chart", metavar="FILE.svg", help="draw the table that varies")

    hand = command("hand", "show how one hand can end, each action's value, and the side bets", TABLE_FLAGS)
    hand.add_argument("cards", metavar="CARDS", nargs="+", help='such as "Ts 8s 6s 2h 3h Ad 5c"')
    hand.add_argument("--upcard", metavar="CARDS", help="all that the dealer shows")
    hand.add_argument("--board", metavar="CARDS", action="append", help="the board so far, in the order shown")
    hand.add_argument("--dealer", metavar="CARDS", action="append", help="the dealer's cards, to settle side bets")
    hand.add_argument("--bets", metavar="SIZES", action="append", help='made so far, one a street: "1,3"; 0 for none')

    count = command("count", "count hand frequencies by visiting every combination", "threads", game=False)
    count.add_argument("--cards", type=int, default=5, metavar="N", help="default: 5")
    count.add_argument(
        "--ranking", default="poker", help="poker (the default), flush, straight-flush, three-card or four-card"
    )
    count.add_argument("--ace-high-only", action="store_true", help="the ace is not low in a straight flush")

    sheet = command("sheet", "write the certification math sheet as PDF, Word, XLSX, HTML and JSON", TABLE_FLAGS)
    sheet.add_argument("--out", metavar="DIR", required=True)
    sheet.add_argument("--paper", choices=["a4", "letter"], default="a4", type=str.lower)
    sheet.add_argument("--audit", nargs="?", const="quick", choices=["quick", "full"], help="add a recount's result")
    sheet.add_argument("--protection", action="store_true", help="add what exposed cards and shared hands are worth")
    for detail in ("author", "client", "revision", "date"):
        sheet.add_argument(f"--{detail}", metavar="TEXT", help="shown on the first page")

    verify = command("verify", "compare a submitted return table with the exact one", TABLE_FLAGS)
    verify.set_defaults(strategy=None)  # so that a hints file can give it
    verify.add_argument(
        "file", metavar="FILE", help="PDF, DOCX, XLSX, XLS, ODS, HTML, Markdown, CSV, pasted text, or our JSON"
    )
    verify.add_argument("--tables-only", action="store_true", help="list the figures in the text, but do not stop")
    verify.add_argument("--marked", metavar="FILE.html", help="write the submission with every number marked")
    verify.add_argument("--sheet", metavar="NAME", help="read only this worksheet")
    verify.add_argument("--ignore", metavar="PLACE", action="append", help='pass over C7, 7:9, "Notes!" or "page 3!C7"')
    verify.add_argument("--hints", metavar="FILE", help="a TOML file of labels, columns and places to ignore")

    check = command("check", "compare today's odds with a pinned `analyze --format json`", "wager paytable")
    check.add_argument("baseline", metavar="BASELINE.json")
    check.add_argument(
        "--stake", metavar="AMOUNT", action="append", help="a stake at which the limits must hold; repeat it"
    )
    check.add_argument("--update", action="store_true", help="write today's odds to the baseline")
    check.add_argument("--min-return", metavar="[ID=]PERCENT", action="append", help="fail below this return")
    check.add_argument("--max-return", metavar="[ID=]PERCENT", action="append", help="fail above this return")
    check.add_argument("--max-top-odds", metavar="[ID=]N", action="append", help="fail if the largest win is rarer")

    audit = command("audit", "recount by a method that shares no code with the engine", "wager paytable stake")
    audit.add_argument("--full", action="store_true", help="recount every deal of a showdown, and not a sample")
    audit.add_argument("--seed", type=int, default=1, metavar="S", help="picks the hands dealt out; default: 1")

    simulate = command(
        "simulate", "deal and settle real rounds, and compare with theory", "wager paytable strategy stake"
    )
    simulate.add_argument("--rounds", default="1,000,000", metavar="N", help="default: 1,000,000")
    simulate.add_argument("--seed", type=int, default=1, metavar="S", help="default: 1")
    simulate.add_argument("--confidence", default="99.9", metavar="PERCENT", help="for all wagers; default: 99.9")
    simulate.add_argument("--log", metavar="FILE", help="also write the first wager's rounds, as monitor reads them")

    monitor = command("monitor", "replay a log of play from its cards, or test its outcomes", TABLE_FLAGS)
    monitor.add_argument("file", metavar="FILE", help="a row for each round, or counts for each outcome")
    monitor.add_argument("--seats", type=int, metavar="N", help="the most rows that share a dealer or a board")
    monitor.add_argument("--confidence", default="99", metavar="PERCENT", help="default: 99")

    for reader in (verify, monitor):
        reader.add_argument("--map", metavar="LABEL=OUTCOME", action="append", help="say what a row is; join with +")
        reader.add_argument("--column", metavar="TITLE=ROLE", action="append", help="say what a column is")
        reader.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, if ambiguous")

    risk = command("risk", "show how results spread over many rounds, and what that puts at risk", TABLE_FLAGS)
    risk.add_argument("--rounds", required=True, metavar="N", help="up to 1,000,000,000")
    risk.add_argument("--bankroll", metavar="B", help="in initial wagers, for the risk of ruin")
    risk.add_argument("--confidence", default="95", metavar="PERCENT", help="for the band and the reserve; default: 95")
    risk.add_argument("--bet", metavar="[ID=]AMOUNT", action="append", help="a stake, for the largest payout")
    risk.add_argument("--chart", metavar="FILE.svg", help="draw the distribution")

    job = "show what exposed cards and shared hands are worth to a player"
    protection = command("protection", job, "wager paytable stake")
    protection.add_argument("--seats", type=int, metavar="N", help="the largest table; default: 7, or all that fit")
    protection.add_argument("--seed", type=int, default=1, metavar="S", help="for the estimates; default: 1")
    protection.add_argument(
        "--error", metavar="POINTS", help="sample down to this standard error, however long it takes"
    )

    deals = command("deals", "write test deals with their right results", "wager paytable stake meter")
    deals.add_argument("--out", metavar="FILE", required=True, help="ends in .jsonl or .csv")
    deals.add_argument("--deals", type=int, default=2000, metavar="N", help="how many are shuffled; default: 2000")
    deals.add_argument("--seed", type=int, default=1, metavar="S", help="default: 1")
    deals.add_argument("--no-sweep", action="store_true", help="only the rare, borderline and shuffled deals")

    strategy = command(
        "strategy", "print the optimal strategy, and what simpler ones cost", "wager paytable strategy stake"
    )
    strategy.epilog = "With --format csv, it lists every decision."

    design = command("design", "find paytables whose return falls in a range", "wager paytable strategy stake")
    design.add_argument("--target", required=True, metavar="LOW..HIGH", help="in per cent, such as 94..96")
    design.add_argument("--fix", metavar="ROW[=PAY]", action="append", help="hold a row at its pay, or at this one")
    design.add_argument("--bound", metavar="ROW=LOW..HIGH", action="append", help="keep a row's pay in a range")
    design.add_argument("--max-deviation", metavar="SD", help="the greatest standard deviation")
    design.add_argument("--step", metavar="N", help="try every multiple of this, not only round numbers")
    design.add_argument("--any-order", action="store_true", help="let a rarer hand pay less than a commoner one")
    design.add_argument(
        "--vary",
        metavar="WHAT",
        action="append",
        help="[METERS.]increment, [METERS.]seed, prizes, qualifier or max_play",
    )
    design.add_argument("--limit", type=int, default=10, metavar="N", help="how many to list; default: 10")
    design.add_argument("--write", metavar="FILE", help="write one as a rule file")
    design.add_argument("--pick", type=int, metavar="N", help="which one to write; default: 1")
    listed = {title: [f"  {name:12}{jobs[name]}" for name in names] for title, names in GROUPS.items()}
    parser.epilog = "\n\n".join([*("\n".join([f"{title}:", *lines]) for title, lines in listed.items()), EXAMPLE])
    return parser
