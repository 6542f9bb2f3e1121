"""feltmath's own JSON, as a submission. It is set out with a line for each value, and each is compared."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from feltmath.documents.cells import Contents, DocumentPart, Entry
from feltmath.model.game import Game, names_in, sha256_of
from feltmath.model.key_paths import KeyPath
from feltmath.returns.options import read_options
from feltmath.returns.pricer import Pricer
from feltmath.returns.record import Record, table_record
from feltmath.tools.check.baseline import ONCE_NOT_GIVEN, PROSE, leaves, rule_changes, table_key
from feltmath.tools.protection import study_protection
from feltmath.tools.verify.findings import RowFound, TableFinding
from feltmath.tools.verify.identify import STATED_OPTIONS, Guess, as_stated, causes_of
from feltmath.tools.verify.marks import DIFFERING, IGNORED, NO_CLAIM, QUERIED, WORDS, Box, Mark, Marks, Span, tick

ABOUT_THE_FILE = {"format", "engine", "game", "currency", "options", "notes", "identity", "audit", "sheet"}
NAMES_AND_WORDS = ("wager", "paytable", "readings", "name", "strategies")
NOT_GIVEN = object()
MIN_PLACES, MAX_PLACES = 4, 15  # to which a float is compared, however many it is written with
MAX_EXPONENT = 399  # beyond any float's


class RecordReview:
    """The marks and the findings for one file of JSON, all of which are made as it is built."""

    def __init__(self, pricer: Pricer, baseline: Record) -> None:
        self.pricer, self.baseline = pricer, baseline
        self.marks = Marks()
        self.findings: list[TableFinding] = []
        self.skipped: list[str] = []
        self.entries: list[Entry] = []
        self.summarised: set[Box] = set()  # all its measures are in its tables
        for record in pricer.workers.each(baseline["results"], "checking the tables"):
            self._review_a_table(record)
        self._review_the_rules()
        if "protection" in baseline:
            self._review_the_protection(baseline["protection"])
        for name, value in baseline.items():
            if name not in ("results", "rules", "rules_sha256", "protection"):
                for box in self._lines(name, value).values():
                    if name in ABOUT_THE_FILE:
                        self.marks.put(box, Mark(NO_CLAIM, "about the file"))
                    else:
                        self._query(box)

    @property
    def contents(self) -> Contents:
        return Contents("json", [self.entries])

    def _lines(self, heading: str, value: object) -> dict[KeyPath, Box]:
        """Adds a line for each leaf of a value, and gives the leaves' cells by their keys."""
        part = DocumentPart(words=heading, unit="value")
        boxes = {}
        for number, (key, leaf) in enumerate(leaves(value), 1):
            entry = Entry(number, [".".join(key) or heading, str(leaf)], part)
            self.entries.append(entry)
            self.marks.put(Box(entry, 0), Mark(NO_CLAIM, "a key"))  # its digits are only indexes in a list
            boxes[key] = Box(entry, 1)
        return boxes

    def _query(self, box: Box) -> None:
        note = "is not a key that feltmath gives; take it out"
        if box.numbers:
            self.marks.put(box, Mark(QUERIED, note, f"{box.entry.part.words}: {box.entry.cells[0]} {note}"))

    def _compare(self, boxes: dict[KeyPath, Box], given: object, fresh: object) -> None:
        now = dict(leaves(fresh))
        for key, was in leaves(given):
            box = boxes[key]
            right = now.get(key, NOT_GIVEN)
            if (key and key[0] in NAMES_AND_WORDS) or (right is NOT_GIVEN and PROSE & set(key)):
                self.marks.put(box, Mark(NO_CLAIM, "a name, or wording"))
            elif right is NOT_GIVEN:
                self._query(box)
            elif _is_the_same(key, was, right):
                self.marks.put(box, tick())
            else:
                self._cross(box, f"{'.'.join(key)}: {was} should be {right}", f"should be {right}")

    def _cross(self, box: Box, sentence: str, note: str = "", within: Span | None = None) -> None:
        self.marks.put(box, Mark(DIFFERING, note or sentence, f"{box.entry.part.words}: {sentence}"), within)

    def _review_a_table(self, record: Record) -> None:
        wager, paytable = table_key(record)
        game = self.pricer.game
        given = _with_rows_by_name(record)
        boxes = self._lines(f"{wager} paytable {paytable}", given)
        first = boxes[("wager",)]
        wagers_asked = names_in(self.pricer.options.wager)
        paytables_asked = names_in(self.pricer.options.paytable)
        if len(self.baseline["results"]) == 1:  # the user's word outweighs the file's
            wager = wagers_asked[0] if wagers_asked else wager
            paytable = paytables_asked[0] if paytables_asked else paytable
        if (wagers_asked and wager not in wagers_asked) or (paytables_asked and paytable not in paytables_asked):
            self.skipped.append(f"{first.entry.part.words}, which is another wager or paytable")
            for box in boxes.values():
                self.marks.put(box, Mark(IGNORED, "for another wager or paytable"))
            return
        if wager not in game.wagers or paytable not in game.wagers[wager].paytables:
            note = "is a table that the rules do not have; say which to check with --wager and --paytable"
            for box in boxes.values():
                if box.numbers:
                    self.marks.put(box, Mark(QUERIED, note, f"{first.entry.part.words} {note}"))
            return
        options = self.baseline.get("options", {})
        stated = {name: options[name] for name in STATED_OPTIONS if options.get(name)}
        if record.get("strategy"):
            stated["strategy"] = record["strategy"]
        guess = Guess(as_stated(self.pricer, stated), wager, paytable)
        result = guess.result
        fresh = _with_rows_by_name(table_record(result))
        self._compare(boxes, given, fresh)
        if lacking := [name for name, row in fresh["rows"].items() if name not in given["rows"] and int(row["count"])]:
            self._cross(first, f"no row for {', '.join(lacking)}", within=WORDS)
        if "strategy" in record and ("cap" in record) != ("cap" in fresh):
            self._cross(
                boxes[("paytable",)], "one of the two tables has a payout cap, and the other none", within=WORDS
            )
        rows = [RowFound([boxes["rows", name, "count"]], name, [name], "label") for name in given["rows"]]
        finding = TableFinding(result, first.entry.part.words, list(boxes.values()), rows)
        self.findings.append(finding)
        if self.marks.on(finding.boxes).sentences(DIFFERING):
            finding.causes = causes_of(guess, lambda suspect: _has_the_rows_of(record, suspect))

    def _review_the_rules(self) -> None:
        rules = self.baseline.get("rules", {})
        game = self.pricer.game
        boxes = self._lines("rules", rules)
        checked = {each.result.wager.id for each in self.findings}
        ours = dict(leaves(game.rules))
        for key, was in leaves(rules):
            is_the_same = _is_a_rule_of(checked, key) and was == ours.get(key)
            self.marks.put(boxes[key], tick() if is_the_same else Mark(NO_CLAIM, "not compared"))
        for wager in sorted(checked):
            for change in _changes_to(wager, rules, game):
                (box,) = self._lines(f"the rules of {wager}", change).values()
                self._cross(box, f"its rules are not the game's: {change}")
        if "rules_sha256" in self.baseline:
            (box,) = self._lines("rules_sha256", str(self.baseline["rules_sha256"])).values()
            if rules and box.text != sha256_of(rules, as_text=str):
                self._cross(box, "it is not that of the file's rules")
            self.marks.put_on_the_rest(box, tick() if rules else Mark(NO_CLAIM, "about the file"))

    def _review_the_protection(self, given: object) -> None:
        """A sheet's estimates are from a fixed seed, so they too can be made again and compared."""
        stated = given if isinstance(given, dict) else {}
        options = read_options(self.pricer.game, paytable=stated.get("paytable"), stake=stated.get("stake"))
        fresh = study_protection(replace(self.pricer, options=options)).as_dict() | {"game": stated.get("game")}
        boxes = self._lines("protection", given)
        self._compare(boxes, given, fresh)
        lacking = [key for key, _ in leaves(fresh) if key not in boxes and key[0] not in ("game", "warnings")]
        if boxes and lacking:
            self._cross(next(iter(boxes.values())), f"{'.'.join(lacking[0])} is left out", within=WORDS)


def _with_rows_by_name(record: Record) -> Record:
    rows = {str(row["outcome"]): {key: row[key] for key in row if key != "outcome"} for row in record["rows"]}
    return record | {"rows": rows}


def _has_the_rows_of(record: Record, guess: Guess) -> bool:
    theirs = {(Fraction(row["net"]), Fraction(row["count"])) for row in record["rows"]}
    return theirs == {(row.net, Fraction(row.count)) for row in guess.result.rows}


def _is_a_rule_of(wagers: Collection[str], key: KeyPath) -> bool:
    """Says whether a key is a rule of one of these wagers, and not a name or wording."""
    match key:
        case ["wagers"]:
            return True
        case ["wagers", wager]:
            return wager in wagers
        case ["wagers", wager, name, *_]:
            return wager in wagers and name not in NAMES_AND_WORDS
    return False


def _changes_to(wager: str, rules: Record, game: Game) -> Iterator[str]:
    def own(every: Record) -> Record:
        wagers = every.get("wagers")
        table = wagers.get(wager) if isinstance(wagers, dict) else None
        return {key: table[key] for key in table if key not in NAMES_AND_WORDS} if isinstance(table, dict) else {}

    if theirs := own(rules):
        yield from rule_changes(theirs, own(dict(game.rules)))


def _is_the_same(key: tuple[str, ...], was: object, now: object) -> bool:
    if was == now or (was is None and key[-1] in ONCE_NOT_GIVEN):
        return True
    if PROSE & set(key):  # its wording may change, but not its numbers alone
        return re.sub(r"\d+", "0", str(was)) != re.sub(r"\d+", "0", str(now))
    if isinstance(now, float) and isinstance(was, int | Decimal) and Decimal(was).is_finite():
        exponent = int(Decimal(was).as_tuple().exponent)
        places = min(max(-exponent, MIN_PLACES), MAX_PLACES)
        rounding = Fraction(1, 10**places) / 2
        float_error = max(abs(Fraction(now)) / 10**12, Fraction(1, 10**MAX_PLACES))
        return abs(exponent) <= MAX_EXPONENT and abs(Fraction(was) - Fraction(now)) <= max(rounding, float_error)
    exact = _exactly(was)
    return exact is not None and exact == _exactly(now)


def _exactly(value: object) -> Fraction | None:
    """Reads a whole number, a decimal or a fraction. Gives None for anything else."""
    is_a_number = re.fullmatch(r"-?\d{1,2000}(\.\d{1,2000}|/[1-9]\d{0,2000})?", str(value))
    return Fraction(str(value)) if is_a_number else None
