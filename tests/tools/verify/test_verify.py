import csv
import io
import json
import zipfile
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain import FIXTURES, only, variant

import feltmath
from feltmath.model.amounts import rounded

SUBMISSIONS = FIXTURES / "submissions"
STUD = (SUBMISSIONS / "caribbean-stud.csv").read_text()
PAIR_PLUS = """Hand,Pays,Combinations
Straight flush,40,48
Three of a kind,30,52
Straight,6,720
Flush,4,1096
Pair,1,3744
Nothing,-1,16440
"""


@pytest.fixture
def verify(cli, saved):
    return lambda game, table, *flags: cli("verify", game, saved(table, "table.csv"), *flags)


def written(result, row=lambda row: f"{row.outcome},{row.net},{row.count}", header="Outcome,Pays,Count"):
    return "\n".join([header, *map(row, result.rows)])


@pytest.mark.parametrize(
    ("name", "game", "table", "status", "words"),
    [
        ("caribbean-stud", "caribbean-stud", ("main", "1"), 0, ["win with pair", "win with high card"]),
        ("straight-flush-right", "top-flush", ("straight-flush-jackpot", "1"), 0, []),
        (
            "straight-flush-short",
            "top-flush",
            ("straight-flush-jackpot", "1"),
            1,
            [f"({n} short)" for n in (24, 36, 48, 16)],
        ),
        ("straight-flush-ace-high", "top-flush", ("straight-flush-jackpot", "1"), 1, ["agrees if ace_low = false"]),
        ("flush-bonus-european", "top-flush", ("top-flush-bonus", "2"), 0, ["printed precision"]),
    ],
)
def test_the_submissions_get_their_verdicts(cli, name, game, table, status, words):
    run = cli("verify", game, SUBMISSIONS / f"{name}.csv", "--format", "json")
    (found,) = run.json["tables"]
    assert (run.status, (found["wager"], found["paytable"])) == (status, table)
    assert all(word in run.out for word in words)


def resaved(text, delimiter=",", cell=str, rows=list, encoding="utf-8"):
    output = io.StringIO()
    header, *body = csv.reader(text.splitlines())
    csv.writer(output, delimiter=delimiter).writerows([header, *([cell(each) for each in row] for row in rows(body))])
    return output.getvalue().encode(encoding)


@pytest.mark.parametrize(
    "table",
    [
        resaved(STUD, "\t", encoding="utf-16"),
        resaved(STUD, ";", lambda cell: cell.replace(".", ",").replace("'", "\u2019"), encoding="cp1252"),
        resaved(
            STUD, ";", lambda cell: f"{int(cell):_}".replace("_", ".") if cell.isdigit() else cell.replace(".", ",")
        ),
        resaved(STUD, cell=lambda cell: f"{int(cell):,}" if cell.isdigit() else cell.replace("-", "\u2212")),
        resaved(STUD, cell=str.upper, rows=reversed),
        "Caribbean Stud\nPaytable,1\n\n"
        + STUD.replace("\nPush", "\n\nPush")
        + "\nHouse edge: 5.22%\nElement of risk,2.555%",
        STUD.replace("Outcome,Pays,Combinations,Probability,Return", "Was,Gewinn,Fälle,W,Beitrag"),
    ],
    ids=[
        "tabs",
        "decimal commas",
        "dotted thousands",
        "quoted thousands",
        "any order",
        "titles",
        "own columns",
    ],
)
def test_a_table_as_people_write_it_agrees(verify, table):
    run = verify("caribbean-stud", table, "--format", "json")
    assert (run.status, len(run.json["tables"][0]["columns"])) == (0, 4)


@pytest.mark.parametrize(
    "table",
    [
        PAIR_PLUS.replace(",40,", ",41 for 1,")
        .replace(",30,", ",30 to 1*,")
        .replace(",6,", ",6-1,")
        .replace("-1,16", "Loss,16"),
        "Hand,Pays,Ways\nStraight flush,41,48\nTrips,31,52\nStraight,7,720\n"
        "Flush,5,1096\nPair,2,3744\nAll other,0,16440",
        "Hand,Odds\nStraight flush,1 in 460.4\nTrips,1 in 425\nStraight,1 in 30.7\n"
        "Flush,1 in 20\nPair,1 in 5.9\nLoser,1 in 1.3",
        PAIR_PLUS.replace("Hand,Pays,Combinations", "Hand,Pays,Number of\n,(to 1),combinations")
        + "RTP,97.68\nHold,2.32%",
        "Hand,Chance\nSF,0.217\nTrips,0.235\nStraight,3.258\nFlush,4.959\nPair,16.941\nLoser,74.389",
        f"Paytable 1\n{PAIR_PLUS}Paytable 2\n{PAIR_PLUS.replace(',4,', ',3,')}",
        "Hand,Paytable 1,Paytable 2,Ways\nSF,40,40,48\nTrips,30,30,52\nStraight,6,6,720\n"
        "Flush,4,3,1096\nPair,1,1,3744\nOther,-1,-1,16440",
        "Win,Combinations\n7,617044\n6,931972\n5,289104\n3,8976452\n2,91100696\n"
        "1,80955780\n0,249216\n-1,132923304\n-2,91126832",
    ],
    ids=["odds", "for 1", "1 in N", "two-line header", "per cent", "stacked", "side by side", "by net win"],
)
def test_other_layouts_agree(verify, table):
    assert verify("three-card-poker", table).status == 0


@pytest.mark.parametrize("places", [0, 1])
def test_counts_without_the_factor_of_five(verify, places):
    table = written(
        only("caribbean-stud"), lambda row: f"{row.outcome},{row.net},{rounded(Fraction(row.count, 5), places)}"
    )
    run = verify("caribbean-stud", table)
    assert (run.status, "1/5 of ours" in run.out) == (0, True)
    assert verify("caribbean-stud", table.replace("64324620", "64324621")).status == 1
    assert verify("caribbean-stud", table.replace("545318545502", "545318545503")).status == 1


def test_a_pay_is_read_as_its_column_and_format_say(verify, tmp_path):
    assert verify("three-card-poker", PAIR_PLUS.replace("Pays", "Net").replace("-1", "0")).status == 1
    assert verify("three-card-poker", written(only("three-card-poker")).replace("\nlose,-2", "\nlose,-1")).status == 1
    prizes = written(
        only("caribbean-stud", "progressive"), lambda row: f'{row.outcome},"${int(row.net) + 1:,}",{row.count}'
    )
    assert [verify("caribbean-stud", prizes.replace("Pays", title)).status for title in ("Prize", "Net")] == [0, 1]
    workbook = openpyxl.Workbook()
    for row in csv.reader(PAIR_PLUS.splitlines()):
        workbook.active.append([int(cell) if cell[-1].isdigit() else cell for cell in row])
    workbook.active["B2"].number_format = '0" for 1"'
    workbook.save(tmp_path / "table.xlsx")
    assert not feltmath.verify("three-card-poker", tmp_path / "table.xlsx")


TABLES = [result for game in ("top-flush", "three-card-poker") for result in feltmath.analyze(game).results]


@pytest.mark.slow
@given(st.sampled_from(TABLES), st.data())
def test_one_deal_moved_or_one_pay_changed_never_agrees(tmp_path_factory, result, data):
    game = "top-flush" if result.total in (133_784_560, 6_071_092_494_667_200) else "three-card-poker"
    giver, taker = data.draw(st.permutations(result.rows))[:2]
    path, options = tmp_path_factory.mktemp("table") / "table.csv", {"wager": result.wager, "paytable": result.paytable}
    verdicts = []
    for deals, pay in ((0, 0), (1, 0), (0, 1)):
        rows = [
            f"{r.outcome},{r.net - pay * (r is giver)},{r.count + deals * ((r is taker) - (r is giver))}"
            for r in result.rows
        ]
        path.write_text("\n".join(["Outcome,Pays,Count", *rows]))
        try:
            verdicts.append(bool(feltmath.verify(game, path, **options)))
        except feltmath.FeltmathError:
            verdicts.append(False)
    assert verdicts == [True, False, False]


@pytest.mark.parametrize(
    ("table", "status", "words"),
    [
        (STUD.replace("0.011751", "0.011752"), 1, "row 8"),
        (STUD.replace("0.011751", "0"), 1, "row 8"),
        (STUD.replace("Fold,-1", "Fold,0"), 1, "row 13"),
        (STUD.replace("Flush,11", "Flush,"), 2, "row 6"),
        (STUD.replace("-0.052243", "-0.052244"), 1, "row 15"),
        (STUD.replace("Push,0,321623100,0.000016,0.000000\n", ""), 1, "no row for push"),
        (STUD.replace("Pair or less", "Pair"), 1, "no row for win with high card"),
        (STUD.replace("Full house", "X").replace("\nFlush", "\nFull house").replace("X", "Flush"), 1, "row 5"),
        ("Pay table 2\n" + STUD, 1, "agrees if it is paytable 1"),
        ("Strategy: AKJ83\n" + STUD, 1, "agrees if strategy = optimal"),
        ("House edge 4.22% of the ante\n" + STUD, 1, "should be 5.2243%"),
        (STUD + "House edge,2.555%\n", 1, "the other denominator"),
        (STUD + "Push,0,321623100,0.000016,0.000000\n", 2, "overlaps"),
        (STUD + "Bonus,50,0,0,0\n", 2, "--ignore 16:16"),
        (STUD.replace("Dealer doesn't qualify", "Mystery"), 2, '--map "Mystery=dealer does not qualify"'),
        ("Outcome,Ways\nRoyal flush,16759740\nStraight flush,156929720\n", 2, "no row for win with four"),
        (STUD.replace("16759740", "n/a"), 2, "row 2"),
        (STUD.replace("16759740", ""), 2, "row 2"),
        (STUD.replace("16759740", "16,759,740"), 2, "more cells"),
        ("Outcome,Pays\nFlush,11\nFold,-1\n", 1, "no row for win with royal flush"),
        ("Outcome,Remarks\nFlush,12\nFold,7\n", 2, "none of this game's tables"),
        ("", 2, "no return table"),
        ("x" * 10_000_001, 2, "limit of 10 MB"),
        ("a,1\n" * 20_001, 2, "limit of 20,000 rows"),
        (b"PK\3\4 not a workbook", 2, "not a readable"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_wrong_or_unreadable_table_does_not_agree(verify, table, status, words):
    run = verify("caribbean-stud", table)
    assert run.status == status
    assert words in run.out + run.err


@pytest.mark.slow
def test_causes(verify):
    jackpot, for_one = "straight-flush-jackpot", variant("top-flush", **{"straight-flush-jackpot__pays": "for 1"})
    assert 'agrees if pays = "for 1"' in verify("top-flush", written(only(for_one, jackpot))).out
    assert (
        "agrees if strategy = any-pair"
        in verify("caribbean-stud", written(only("caribbean-stud", strategy="any-pair"))).out
    )
    assert "agrees if strategy = T-8-6" in verify("top-flush", written(only("top-flush", strategy="T86"))).out
    assert (
        "agrees if it is paytable 2" in verify("top-flush", written(only("top-flush", jackpot, 2)), "--paytable", 1).out
    )


def test_an_unreadable_pay_does_not_pass_as_the_progressive(verify):
    right = (SUBMISSIONS / "straight-flush-right.csv").read_text()
    table = "\n".join(",".join(line.split(",")[:3]) for line in right.replace(",8000,", ",9000 or so,").splitlines())
    assert verify("top-flush", table).status == 2


def test_a_progressives_awards_in_words(verify):
    table = "Hand,Award,Ways\nRoyal,Jackpot,4\nStraight flush,10% of meter,36\nQuads,$500,624\nFull house,$100,3744\n"
    table += "Flush,$50,5108\nAll other,Loss,2589444\nRTP,71.54%"
    statuses = [
        verify("caribbean-stud", table.replace(*change)).status
        for change in [("", ""), ("10%", "20%"), ("$50,", "$60,")]
    ]
    assert statuses == [0, 1, 1]


def test_the_user_can_map_a_row_and_name_a_column(verify):
    table = "Hand,Zahl\nA,48\nB,52\nMiddle,1816\nPair,3744\nLoser,16440"
    assert verify("three-card-poker", table).status == 2
    flags = [
        "--map",
        "A=straight flush",
        "--map",
        "b=Three of a Kind",
        "--map",
        "Middle=straight+flush",
        "--column",
        "Zahl=count",
    ]
    run = verify("three-card-poker", table, *flags)
    assert (run.status, "the pays and the return" in run.out) == (0, True)


@pytest.mark.parametrize(("nudge", "holds"), [(1, True), (1 + 1e-13, False)])
def test_a_spreadsheets_numbers_hold_15_digits(tmp_path, nudge, holds):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Prepared for the lab"])
    sheet = workbook.create_sheet("Main game")
    sheet.append(["Outcome", "Count", "Probability"])
    for row in only("high-card-flush").rows:
        sheet.append([row.outcome, float(f"{row.count:.15g}"), float(row.probability) * nudge])
    workbook.save(tmp_path / "table.xlsx")
    assert feltmath.verify("high-card-flush", tmp_path / "table.xlsx").holds == holds


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("sheet", "w") as part,
    ):
        for _ in range(201):
            part.write(bytes(1_000_000))
    with pytest.raises(feltmath.FeltmathError, match="unpacks"):
        feltmath.verify("top-flush", tmp_path / "big.xlsx")


@pytest.mark.parametrize("game", ["top-flush", "caribbean-stud-5-plus-1", "three-card-poker"])
def test_our_own_csv_agrees_until_its_summary_is_changed(cli, verify, game):
    table = cli("analyze", game, "--strategy", "always-play", "--format", "csv").out
    edge = rounded(100 * only(game, strategy="always-play").house_edge, 4)
    assert [verify(game, each).status for each in (table, table.replace(edge, "1.0000", 1))] == [0, 1]


@pytest.mark.parametrize("key", ["expected_value", "total", "standard_deviation", "long_run_return"])
def test_our_json_is_checked_beyond_its_rows(cli, saved, key):
    record = cli("analyze", "caribbean-stud", "--wager", "progressive", "--meter", 50_000, "--format", "json").json
    assert cli("verify", "caribbean-stud", saved(json.dumps(record), "table.json")).status == 0
    value = record["results"][0][key]
    record["results"][0][key] = str(Fraction(value) + 1) if isinstance(value, str) else value * 1.001
    assert cli("verify", "caribbean-stud", saved(json.dumps(record), "table.json")).status == 1
