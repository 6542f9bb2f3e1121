"""Logs as people really keep them. Every line is a round, a header or a total that adds up."""

import gzip
import io

import openpyxl
import plain
import plain_games as games
import pytest
from plain_logs import rounds, text

import feltmath

GAME = "three-card-poker"
NAMES = ["lose", "pair", "flush", "straight", "three of a kind", "straight flush"]


def pair_plus(count, stakes=(5,)):
    return [
        {"outcome": NAMES[games.three_cards(row["player cards"].split())[0]], "stake": row["stake"], "net": row["net"]}
        for row in rounds(GAME, count, settle=games.pair_plus, stakes=stakes)
    ]


ROWS = pair_plus(12_000)
FEW = ROWS[:300]
WITH_CARDS = list(rounds(GAME, 300, settle=games.pair_plus))


@pytest.fixture
def monitored(cli, saved):
    def monitor(content, *flags, name="log.csv"):
        return cli(
            "monitor", GAME, saved(content, name), "--wager", "pair-plus", "--paytable", 1, "--format", "json", *flags
        )

    return monitor


def figures(run):
    assert run.status == 0, run.err
    return [run.json[key] for key in ("rounds", "observed_return", "observed_return_from", "outcomes")]


def with_a_name(rows):
    return text(row | {"dealer": "Ren\xe9e" if line == 8000 else "Ann"} for line, row in enumerate(rows, 2))


def in_a_workbook(rows):
    book = openpyxl.Workbook()
    book.active.append(list(rows[0]))
    for row in rows:
        book.active.append(list(row.values()))
    hidden = book.create_sheet("lists")
    hidden.append(["pair", 5, 500])
    hidden.sheet_state = "hidden"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "written",
    [
        lambda rows: text({"Number": 1000 + n} | row for n, row in enumerate(rows)),
        lambda rows: text({"outcome": row["outcome"], "stake": 5, "payout": max(row["net"], 0) or ""} for row in rows),
        lambda rows: text(row | {"stake": 500, "net": int(100 * row["net"])} for row in rows),
        lambda rows: text(row | {"note": f'said "hello, {n}'} for n, row in enumerate(rows)),
        lambda rows: with_a_name(rows).encode("windows-1252"),
        lambda rows: with_a_name(rows).encode("utf-16"),
        lambda rows: gzip.compress(text(rows).encode()),
        lambda rows: text(rows[:5000]) + "\n" + text(rows[5000:]),
        lambda rows: text(rows) + f"Total,{5 * len(rows)},{sum(row['net'] for row in rows)}\n",
        lambda rows: text(rows).replace(",", ";").replace(".", ","),
        in_a_workbook,
    ],
    ids=["serial", "empty", "cents", "text", "1252", "16", "gzip", "joined", "total", "European", "hidden sheet"],
)
def test_an_ordinary_log_reads_as_a_clean_one(monitored, written):
    assert figures(monitored(written(ROWS))) == figures(monitored(text(ROWS)))


def test_more_different_rows_than_the_limit_of_outcomes(monitored):
    rows = [row | {"stake": n / 100, "net": f"{row['net'] / 5 * n / 100:.2f}"} for n, row in enumerate(ROWS, 100)]
    assert figures(monitored(text(rows))) == figures(monitored(text(ROWS)))


def test_the_report_accounts_for_every_line_column_and_sheet(monitored):
    log = text(row | {"note": "x"} for row in FEW) + f"\nTotal,,{sum(row['net'] for row in FEW)},\n"
    found = monitored(log).json
    assert found["lines"] == {"rounds": 300, "headers": 1, "totals": 1, "blank": 1, "continued": 0}
    assert (list(found["columns"]), found["columns_not_read"]) == (["outcome", "stake", "net"], ["note"])
    assert monitored(in_a_workbook(FEW)).json["hidden_sheets"] == ["lists"]


def test_a_return_that_is_not_from_money_says_so(cli, saved):
    run = cli("monitor", GAME, saved(text(FEW, ["stake", "net"]), "log.csv"), "--wager", "pair-plus")
    assert (run.status, "The log has no money" in run.out, "Observed return" in run.out) == (0, True, False)


@pytest.mark.parametrize("rows", [FEW, WITH_CARDS], ids=["outcomes", "cards"])
@pytest.mark.parametrize("line", ["Total{gap}1500,99999", "refund after a loss{gap}5,-5", "see page 2", "{first},7"])
def test_any_other_line_stops_the_run_with_its_place(monitored, rows, line):
    lines = text(rows).splitlines()
    lines.insert(200, line.format(gap="," * (len(rows[0]) - 2), first=lines[1]))
    run = monitored("\n".join(lines))
    assert (run.status, run.out) == (2, "")
    assert "line 201" in run.err


def test_an_unclosed_quote_hides_no_round(monitored):
    lines = [line + "\tok" for line in text(FEW).replace(",", "\t").splitlines()]
    lines[0] = "outcome\tstake\tnet\tnote"
    lines[10:12] = ['lose\t5\t-5\t"tired', 'pair\t5\t500\tlate"']
    assert [each["line"] for each in monitored("\n".join(lines)).json["mispaid"]] == [12]


def test_a_table_of_counts_is_checked_for_its_total_pays(monitored):
    log = "outcome,rounds,total paid\nlose,223,-223\npair,51,51\nflush,15,{}\nstraight,11,66\n"
    assert [monitored(log.format(paid)).status for paid in (60, 15)] == [0, 1]


def test_a_cap_is_checked_without_cards(saved):
    game = plain.variant(GAME, **{"pair-plus__max_payout": 100})
    rows = pair_plus(1000, stakes=(1, 25))
    capped = [row | {"net": min(row["net"], 100)} for row in rows]
    verdicts = [
        feltmath.monitor(game, saved(text(each), "log.csv"), wager="pair-plus", paytable=1) for each in (capped, rows)
    ]
    assert [verdict.holds for verdict in verdicts] == [True, False]


def test_a_gzip_file_that_is_cut_short_is_refused(monitored):
    run = monitored(gzip.compress(text(ROWS).encode())[:-200])
    assert (run.status, "cut short" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("cell", "words"), [("As Kd", "2 cards, but"), ("As Kd Qh 2c", "4 cards, but"), ("As Kd Qx", "is not a card")]
)
def test_cards_that_cannot_be_read_stop_the_run(monitored, cell, words):
    run = monitored(text([*WITH_CARDS, WITH_CARDS[0] | {"deal": 0, "player cards": cell}]))
    assert (run.status, "line 302" in run.err, words in run.err) == (2, True, True)


def test_the_seats_of_a_deal_may_not_lie_far_apart(monitored):
    rows = list(rounds(GAME, 12_000, settle=games.pair_plus))
    run = monitored(text([*rows, rows[0]]))
    assert (run.status, "line 12002" in run.err, "sort the log by deal" in run.err) == (2, True, True)


@pytest.mark.parametrize("remark", ["```", "see page 2"])
@pytest.mark.parametrize("first", ["outcome", "round"])
def test_a_remark_is_no_loss_where_losses_are_left_empty(monitored, first, remark):
    rows = [
        {"round": n, "outcome": row["outcome"], "payout": max(row["net"] / 5, 0) or ""} for n, row in enumerate(FEW)
    ]
    log = text({first: row[first], "payout": row["payout"]} for row in rows)
    assert monitored(log).json["rounds"] == "300"
    run = monitored(f"{log}{remark}\n")
    assert (run.status, "line 302" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (text(WITH_CARDS).replace("player cards", "pasteboard"), "holds cards, but"),
        ("Refund to player 17,500.00\n" + text(FEW), "line 1: "),
        ("Total,999,12345\n" + text(FEW), "line 1: "),
        (text(row | {"extra": 500 if n == 250 else ""} for n, row in enumerate(FEW)), "line 252: what is the column"),
        (
            text(rounds(GAME, 50, 6, settle=games.pair_plus)).replace("deal,", "game id,"),
            "line 3: it shares its dealer",
        ),
    ],
    ids=["cards", "refund", "total", "late number", "seats"],
)
def test_what_would_go_unread_stops_the_run(monitored, log, words):
    run = monitored(log)
    assert (run.status, words in run.err) == (2, True), run.err


def test_a_title_above_the_header_is_a_heading(monitored):
    assert monitored("Table 4, January 2026\n" + text(FEW)).json["lines"]["headers"] == 2


def test_money_paid_on_no_rounds_stops_the_run(saved):
    log = saved("outcome,rounds,total paid\nlose,223,-223\npair,51,51\nstraight flush,0,5000\n", "log.csv")
    with pytest.raises(feltmath.FeltmathError, match=r"line 4.*no rounds"):
        feltmath.monitor("three-card-poker", log, wager="pair-plus", paytable=1)
