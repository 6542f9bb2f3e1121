"""Status 0 means that every number was accounted for."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from random import Random

import openpyxl
import pytest
from plain import FIXTURES, as_toml, main_game, streets_game, variant
from plain import verify_status as status
from plain_documents import PAIR_PLUS

import feltmath
from feltmath.reports.document import Figure, Table
from feltmath.reports.writers import render
from feltmath.returns.pricer import pricer_for
from feltmath.tools import sheet as sheets

SUBMISSIONS = FIXTURES / "submissions"
NUMBER = re.compile(r"\d[\d,]*\d(?:\.\d+)?|\d(?:\.\d+)?")


def game_named(name):
    return SUBMISSIONS / name if name.endswith(".toml") else name


VERDICTS = [
    ("blank-pays.tsv", "caribbean-stud", 0),
    ("merged-cells.xlsx", "caribbean-stud", 0),
    ("side-by-side.tsv", "side-by-side.toml", 0),
    ("side-by-side-wrong.tsv", "side-by-side.toml", 1),
    ("winners-only.tsv", "three-card-poker", 0),
    ("bold.md", "three-card-poker", 0),
    ("aside-in-label.md", "three-card-poker", 0),
    ("bold-wrong-edge.md", "three-card-poker", 1),
    ("pays-only.tsv", "three-card-poker", 0),
    ("never-calculated.xlsx", "three-card-poker", 2),
    ("literal-percent.xlsx", "three-card-poker", 0),
    ("pays-as-times.xlsx", "three-card-poker", 0),
    ("dotted-ids.csv", "dotted-ids.toml", 1),
    ("comma-space.csv", "three-card-poker", 0),
    ("short-total.txt", "three-card-poker", 0),
    ("rows-by-net.md", "three-card-poker", 0),
    ("edge-as-fraction.md", "three-card-poker", 0),
    ("aside-in-title.md", "three-card-poker", 0),
    ("two-wagers-one-grid.md", "let-it-ride", 0),
    ("paytable-per-row.md", "three-card-poker", 0),
    ("edge-per-wager.md", "three-card-poker", 0),
    ("padded-format.xlsx", "three-card-poker", 0),
    ("open-quote.csv", "three-card-poker", 1),
    ("cell-without-row.html", "three-card-poker", 1),
    ("damaged.ods", "three-card-poker", 2),
    ("whole-number.ods", "three-card-poker", 1),
    ("never-calculated.xls", "three-card-poker", 2),
    ("sideways.pdf", "three-card-poker", 1),
    ("wrong-label.csv", "three-card-poker", 2),
]


@pytest.mark.parametrize(("name", "game", "verdict"), VERDICTS)
def test_the_submissions_get_their_verdicts(name, game, verdict):
    assert [status(game_named(game), SUBMISSIONS / name, tables_only=each) for each in (False, True)] == [verdict] * 2


@pytest.mark.parametrize("name", ["pay-in-text.csv", "side-in-text.csv", "edge-in-text.csv", "rules-in-text.md"])
def test_a_sentence_beside_a_right_table_stops_it_unless_only_the_tables_are_judged(cli, name):
    whole, tables = (
        cli("verify", "three-card-poker", SUBMISSIONS / f"wrong-{name}", *f) for f in ([], ["--tables-only"])
    )
    assert (whole.status, "--tables-only" in whole.err) == (2, True)
    assert (tables.status, "about the tables only" in tables.out, "your eye" in tables.out) == (0, True, True)


def test_tables_only_needs_a_table(saved):
    path = saved("House edge: 2.32%\n\nWas,Wert\nGut,17\nSchlecht,0.3\n", "table.csv")
    assert status("three-card-poker", path, tables_only=True) == 2


def changed(number):
    """Changes a number by three in its last place, which no rounding explains."""
    *rest, last = number
    return "".join(rest) + str((int(last) + 3) % 10)


def each_number_changed(text, pattern=NUMBER):
    for found in pattern.finditer(text):
        line = text[: found.start()].rpartition("\n")[2] + "<>" + text[found.end() :].partition("\n")[0]
        yield line, text[: found.start()] + changed(found[0]) + text[found.end() :]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "game", "only_words"),
    [
        ("blank-pays.tsv", "caribbean-stud", []),
        ("side-by-side.tsv", "side-by-side.toml", []),
        ("winners-only.tsv", "three-card-poker", []),
        ("bold.md", "three-card-poker", []),
        ("aside-in-label.md", "three-card-poker", ["with the <> mini"]),
        ("pays-only.tsv", "three-card-poker", []),
        ("flush-bonus-european.csv", "top-flush", []),
    ],
)
def test_no_number_of_a_submission_can_be_changed(saved, name, game, only_words):
    text, game = (SUBMISSIONS / name).read_text("utf-8"), feltmath.load_game(game_named(game))
    cases = list(each_number_changed(text, re.compile(r"\d+")))
    passed = [
        line for line, wrong in Random(1).sample(cases, min(10, len(cases))) if not status(game, saved(wrong, name))
    ]
    assert [line for line in passed if not any(words in line for words in only_words)] == []


def random_game(seed):
    draw = Random(seed)

    def pays(*rows):
        return {row: Decimal(draw.randint(2, 90)) / draw.choice([1, 1, 2]) for row in rows if draw.random() < 0.8}

    if seed % 2:
        least = draw.choice([1, Decimal("1.5")])
        limits = {"min_play": least, "max_play": {"default": least, "flush": draw.choice([2, Decimal("2.5"), 15])}}
        table = pays("mini royal", "straight flush", "jacks or better", "flush in spades") | {"default": 1}
        game = main_game(
            "three-card", 3, draw.choice(["Q-high", "pair"]), table, **limits, max_payout=draw.randint(50, 900)
        )
    else:
        streets = [(0, [1, Decimal("1.5")], "fold"), (1, [draw.randint(1, 3)], "check")]
        game = streets_game("three-card", 2, 1, streets, pays("straight", "flush", "three of a kind") | {"pair": 1})
    hands = {"all red": {"only": "red"}, "3 pictures": {"only": "J..K"}}
    side = {"kind": "side", "hands": hands, "paytables": {"1.2": pays("straight flush", "3 pictures") | {"all red": 3}}}
    meter = {"seed": draw.randint(1, 9) * 100, "increment": f"{draw.randint(5, 30)}%"}
    prizes = {"straight flush": {"meter": 1}, "three of a kind": draw.randint(20, 90), "straight": "6 for 1"}
    jackpot = {
        "kind": "progressive",
        "stake": draw.choice([1, 5]),
        "meters": {"1": meter},
        "paytables": {"Nevada 2": prizes},
    }
    return variant(game, colours=side, jackpot=jackpot)


def flags_for(seed):
    return [[], ["--stake", 25], ["--meter", 1234], ["--wager", "main", "--strategy", "always-play"]][seed % 4]


@pytest.mark.parametrize("form", ["text", "markdown", "csv", "json"])
@pytest.mark.parametrize(
    "seed",
    [
        0,
        *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8)),
    ],
)
def test_what_analyze_writes_verifies_until_a_number_is_changed(cli, saved, seed, form):
    game, name = random_game(seed), f"report.{form if form in ('csv', 'json') else 'txt'}"
    text = cli("analyze", saved(as_toml(game)), *flags_for(seed), "--format", form).out
    assert status(game, saved(text, name)) == 0
    if form == "json":  # with short floats, so that a change in the last digit is a real one
        record = json.loads(text, parse_float=lambda number: float(f"{float(number):.9g}"))
        text = json.dumps({key: record[key] for key in ("results", "rules", "rules_sha256", "options")}, indent=1)
        assert status(game, saved(text, name)) == 0
    cases = [case for case in each_number_changed(text) if not re.search('"(question|answer|key|stake)": "', case[0])]
    assert [line for line, wrong in Random(seed).sample(cases, 12) if not status(game, saved(wrong, name))] == []


def with_one_figure_changed(document, form, draw):
    tables = [block for block in document.in_one_medium(form == "xlsx").blocks if isinstance(block, Table)]
    rows = [row for table in tables for row in table.rows]
    row, column = draw.choice([(row, n) for row in rows for n, cell in enumerate(row) if isinstance(cell, Figure)])
    right = row[column]
    digits = list(NUMBER.finditer(right.text))[-1]
    text = right.text[: digits.start()] + changed(digits[0]) + right.text[digits.end() :]
    row[column] = Figure(
        text, Fraction(right.value) * Fraction(1001, 1000) + Fraction(1, 1000), right.pattern, right.name
    )
    return row, column, right


@pytest.mark.parametrize(
    ("seed", "form"),
    [
        (0, "html"),
        *(pytest.param(seed, form, marks=pytest.mark.slow) for seed in (2, 3) for form in ("xlsx", "html")),
        pytest.param(2, "pdf", marks=pytest.mark.slow),
    ],
)
def test_what_sheet_writes_verifies_until_a_figure_is_changed(saved, seed, form):
    game, options = random_game(seed), [{}, {"stake": 25}, {"meters": 1234}, {"wager": "main"}][seed % 4]
    details = {"author": "A. Lab", "revision": "7"}
    extras = sheets.Extras("letter", "quick", protection=False)
    document = sheets.sheet_document(pricer_for(game, 1, False, **options), details, extras).document
    assert status(game, saved(render(document, form), f"sheet.{form}")) == 0
    for draw in map(Random, range(2)):
        row, column, right = with_one_figure_changed(document, form, draw)
        assert status(game, saved(render(document, form), f"sheet.{form}")) == 1
        row[column] = right


def with_a_column(title, *cells):
    return "\n".join(f"{line},{cell}" for line, cell in zip(PAIR_PLUS.splitlines(), [title, *cells, ""], strict=True))


@pytest.mark.parametrize(
    ("table", "flag"),
    [
        (with_a_column("Weight", 3, 1, 4, 1, 5, 9), '--column "Weight=ignore"'),
        (with_a_column("Variance", 9.5, 8.1, 7.2, 0.9, 0.9, 0.9), '--column "Variance=ignore"'),
        (with_a_column("Notes", "41.5 in Ohio", "", "", "", "", ""), "--ignore F2"),
        (PAIR_PLUS.replace("Total,,", "Total,80,"), "--ignore B8"),
        (PAIR_PLUS.replace("Combinations", "Combinations of 22101"), "--ignore C1"),
        (PAIR_PLUS + "\nTheoretical win,2.5%", "--ignore B10"),
        (PAIR_PLUS + "\nHausvorteil: 2.5%", "--ignore A10"),
        (PAIR_PLUS + "\n0.9768", "--ignore A10"),
        (PAIR_PLUS + "\nHouse edge,0.0", "--ignore B10"),
        (PAIR_PLUS + "\nWith a flush at 3 to 1 the house edge is 7.28%.", "--ignore A10"),
        (PAIR_PLUS + "\nRounds,Low,High\n1000,83%,112%\n10000,93%,102%", "--ignore 11:12"),
        ("Paytable 7\n" + PAIR_PLUS, "--paytable 1"),
    ],
    ids=lambda value: value if value.startswith("--") else "",
)
def test_a_number_left_over_stops_the_run_until_the_user_settles_it(cli, saved, table, flag):
    path, (name, value) = saved(table, "table.csv"), flag.split(" ", 1)
    stopped = cli("verify", "three-card-poker", path)
    assert (stopped.status, (name if name == "--paytable" else flag) in stopped.err) == (2, True)
    assert cli("verify", "three-card-poker", path, name, value.strip('"')).status == 0
    assert cli("verify", "three-card-poker", saved(table.replace("3744", "3745"), "table.csv")).status == 1


@pytest.mark.parametrize(
    "words",
    [
        "House edge: {edge}%",
        "**House Edge: ~{edge}%**",
        "RTP = {back} per cent",
        "House edge.......{edge}%",
        "RTP{back}%",
        "The house edge is {edge}%.",
        "Hit rate,25.61%,House edge,{edge}%",
        "Total return,,,,{back}%",
        "Paytable,House edge\n1,{edge}%\n2,7.28%",
    ],
)
@pytest.mark.parametrize("layout", ["{table}\n{words}", "{words}\n\n{table}"])
def test_a_stated_edge_or_return_is_checked(saved, words, layout):
    texts = (words.format(edge=edge, back=100 - edge) for edge in (Decimal("2.32"), Decimal("2.42")))
    paths = (saved(layout.format(table=PAIR_PLUS, words=text), "table.csv") for text in texts)
    assert [status("three-card-poker", path) for path in paths] == [0, 1]


@pytest.mark.parametrize(
    "words",
    [
        "A flush pays 4 to 1.",
        "The probability of a pair is 0.1694.",
        "The house keeps 2.32 cents of every dollar.",
        '"There are 22,100 possible hands."',
        "The player has an advantage of 2.32%.",
        "This bet has a 2.32% house advantage.",
        "House edge / RTP: 2.32% / 97.68%",
        "The house edge is\n2.32% of the wager.",
        "It is false that the house edge is 2.32%.",
        "Without the flush the house edge is 2.32%.",
    ],
)
def test_a_figure_in_running_text_is_never_ticked(saved, words):
    path = saved(f"{PAIR_PLUS}\n{words}", "table.csv")
    marks = feltmath.verify("three-card-poker", path, tables_only=True).as_dict()["marks"]
    assert {each["mark"] for each in marks if int(each["cell"][1:]) > 8} == {"queried"}
    assert status("three-card-poker", path) == 2


@pytest.mark.parametrize(
    ("layout", "right", "wrong"),
    [
        ("Paytable {name}\n{table}", "One", "Two"),
        ("Pay Table {name}\n{table}", "I", "II"),
        ("Pair Plus {name}\n{table}", 1, 2),
        ("PP-0{name}\n{table}", 1, 2),
        ("The {name} paytable\n{table}", "first", "second"),
        ("{table}Table 1: Pair Plus paytable {name}", 1, 2),
        ("Paytable {name}\n" + "Some words.\n" * 9 + "{table}", 1, 2),
    ],
)
def test_the_wrong_paytable_under_any_title_does_not_agree(saved, layout, right, wrong):
    paths = (saved(layout.format(name=name, table=PAIR_PLUS), "table.csv") for name in (right, wrong))
    assert [status("three-card-poker", path) == 0 for path in paths] == [True, False]


@pytest.mark.parametrize("place", ["oddFooter", "comment"])
def test_a_workbooks_text_outside_its_cells_is_read(tmp_path, place):
    verdicts = []
    for edge in (2.32, 2.42):
        book = openpyxl.Workbook()
        for line in PAIR_PLUS.splitlines():
            book.active.append(line.split(","))
        if place == "comment":
            book.active["A1"].comment = openpyxl.comments.Comment(f"House edge: {edge}%", "")
        else:
            book.active.oddFooter.center.text = f"House edge: {edge}%"
        book.save(tmp_path / "book.xlsx")
        verdicts.append(status("three-card-poker", tmp_path / "book.xlsx"))
    assert verdicts == [0, 1]


def test_a_report_that_the_first_release_wrote_agrees_in_its_tables():
    assert status("caribbean-stud", FIXTURES / "format-1" / "caribbean-stud.csv", tables_only=True) == 0


def test_each_stated_edge_goes_with_its_own_table(saved):
    second = PAIR_PLUS.replace("Flush,4", "Flush,3").replace("0.198371", "0.148778").replace("0.023167", "0.072760")
    for layout in (
        "Paytable 1\n{0}Edge: {2}%\n\nPaytable 2\n{1}Edge: {3}%",
        "Paytable 1\nEdge: {2}%\n{0}\nPaytable 2\nEdge: {3}%\n{1}",
    ):
        texts = (layout.format(PAIR_PLUS, second, *edges) for edges in ((2.32, 7.28), (2.32, 2.32), (7.28, 7.28)))
        assert [status("three-card-poker", saved(text, "table.csv")) for text in texts] == [0, 1, 1]


def test_numbers_that_are_no_claim(cli, saved):
    table = (
        "Report 12\nDate,2026-01-05\nRevision,3\n\n" + with_a_column("Rank", 1, 2, 3, 4, 5, 6) + "\n\nPage,1\nDecks,1"
    )
    assert status("three-card-poker", saved(table, "table.csv")) == 0
    assert status("three-card-poker", saved(table.replace("Decks,1", "Decks,6"), "table.csv")) == 1


def test_figures_too_coarse_to_show_anything(cli, saved):
    def at(places):
        lines = [line.split(",") for line in PAIR_PLUS.splitlines()[1:-1]]
        return "Hand,Probability\n" + "\n".join(f"{line[0]},{float(line[3]):.{places}f}" for line in lines)

    runs = [cli("verify", "three-card-poker", saved(at(places), "table.csv")) for places in (4, 2, 1)]
    assert [(run.status, "too coarsely" in run.out + run.err) for run in runs] == [(0, False), (0, True), (2, True)]


def test_a_wrong_edge_on_another_sheet_differs(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["House edge", "2.42%"])
    for line in PAIR_PLUS.splitlines():
        (book["Table"] if "Table" in book else book.create_sheet("Table")).append(line.split(","))
    book.save(tmp_path / "book.xlsx")
    assert feltmath.verify("three-card-poker", tmp_path / "book.xlsx").differences[0].startswith("sheet 'Sheet', row 1")
    assert feltmath.verify("three-card-poker", tmp_path / "book.xlsx", ignore=["Sheet!"])


def test_a_key_of_json_that_is_not_known_stops_the_run(cli, saved):
    record = cli("analyze", "three-card-poker", "--wager", "main", "--format", "json").json
    record["results"][0]["theoretical_hold"] = 0.2
    run = cli("verify", "three-card-poker", saved(json.dumps(record), "table.json"))
    assert (run.status, "theoretical_hold" in run.err) == (2, True)


JACKPOT = "Hand,Award,Ways\nRoyal,Jackpot,4\nStraight flush,{},36\nQuads,$500,624\nFull house,$100,3744\n"
JACKPOT += "Flush,$50,5108\nAll other,Loss,2589444\n"


def test_the_end_of_a_long_cell_is_not_passed_unread(saved):
    padded = "10% of meter" + " as shown" * 22 + " plus $9999"
    assert status("caribbean-stud", saved(JACKPOT.format("10% of meter"), "table.csv")) == 0
    assert status("caribbean-stud", saved(JACKPOT.format(padded), "table.csv")) != 0
    assert status("three-card-poker", saved(PAIR_PLUS + '"House edge, edge, edge, RTP 99%",,2.32%', "table.csv")) != 0


def test_counts_that_disagree_on_the_decimal_mark_are_queried(saved):
    table = PAIR_PLUS.replace("1096", '"1,096"').replace("16440", '"16,44"')
    assert status("three-card-poker", saved(table, "table.csv")) == 2


def test_a_sideways_table_may_have_an_empty_column(saved):
    table = "Hand,,Straight flush,Trips,Straight,Flush,Pair\nPays,,40,30,6,4,1\nWays,,48,52,720,1096,3744\n"
    assert status("three-card-poker", saved(table, "table.csv")) == 0


def test_four_of_a_kind_is_not_an_ace_and_a_four(saved):
    table = PAIR_PLUS.replace("Straight flush,", "Four of a kind,,0,0,0\nStraight flush,")
    assert status("three-card-poker", saved(table, "table.csv")) != 1
