import csv
import html
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from fractions import Fraction
from math import comb

import docx
import openpyxl
import pypdfium2
import pytest
from plain import only, variant

import feltmath
from feltmath.model.amounts import rounded

HOSTILE = '=1+1 <b>Señor</b> #1 */ $x$ | ../"'


@pytest.fixture(scope="module", params=["top-flush", "caribbean-stud", "three-card-poker", "mississippi-stud"])
def written(request, tmp_path_factory):
    paths = feltmath.sheet(request.param, tmp_path_factory.mktemp("sheet"))
    assert [path.stem for path in paths] == [request.param] * 5
    return feltmath.analyze(request.param), {path.suffix[1:]: path for path in paths}


def pdf_text(path):
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path)).split())


def page_text(path):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", path.read_text("utf-8"))).split())


def table_rows(workbook, result):
    rows = workbook[f"{result.wager} {result.paytable}"].iter_rows(values_only=True)
    return {row[0]: row[1:] for row in rows if row[0]}


@pytest.mark.parametrize(("suffix", "read"), [("pdf", pdf_text), ("html", page_text)])
def test_every_figure_reads_back_from_the_pdf_and_the_page(written, suffix, read):
    analysis, paths = written
    text = read(paths[suffix])
    assert analysis.game.sha256 in text
    for result in analysis.results:
        assert str(result.expected_value) in text
        assert f"{rounded(100 * result.element_of_risk, 4)}%" in text
        for row in result.rows:
            against = rounded(1 / row.probability - 1, 2 if row.probability < 0.5 else 4, grouped=True)
            assert re.search(
                rf"{row.count:,} {rounded(row.probability, 10)} {against} to 1( \S+){{0,15}}? {int(row.net):,} ", text
            )
            assert rounded(row.contribution, 8) in text


def test_nothing_runs_off_a_page_and_pages_are_numbered(written):
    assert_within_margins(written[1]["pdf"])


def assert_within_margins(path):
    pages = pypdfium2.PdfDocument(path)
    for number, page in enumerate(pages, 1):
        text = page.get_textpage()
        assert max(text.get_rect(n)[2] for n in range(text.count_rects())) < page.get_width() - 50
        assert f"Page {number} of {len(pages)}" in text.get_text_range()


def test_the_page_needs_no_network(written):
    assert not re.search(r"https?:|<script|<link|url\(", written[1]["html"].read_text("utf-8"))


def test_the_workbook_holds_values_formulas_and_their_results(written):
    analysis, paths = written
    formulas, stored = (openpyxl.load_workbook(paths["xlsx"], data_only=flag) for flag in (False, True))
    for result in analysis.results:
        live, rows = table_rows(formulas, result), table_rows(stored, result)
        for row in result.rows:
            assert rows[row.outcome][:3] == (row.net, row.count, str(row.count))
            assert rows[row.outcome][5] == pytest.approx(float(row.contribution), rel=1e-14)
            assert [str(cell)[0] == "=" for cell in live[row.outcome][:6]] == [False] * 3 + [True] * 3
    assert any("hold for the optimal strategy" in text for text in table_rows(stored, analysis.results[0]))


def test_the_json_is_that_of_analyze(written, cli):
    record = json.loads(written[1]["json"].read_text())
    assert record.pop("identity") == {"version": feltmath.__version__}
    assert record == cli("analyze", written[1]["json"].stem, "--format", "json").json


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["xlsx", "json"])
def test_our_own_files_verify(written, suffix):
    verdict = feltmath.verify(written[0].game, written[1][suffix])
    tables = {(table["wager"], table["paytable"]) for table in verdict.as_dict()["tables"]}
    assert (verdict.differences, tables) == ([], {(result.wager, result.paytable) for result in written[0].results})


@pytest.mark.slow
def test_libreoffice_recalculates_the_same_figures_and_follows_a_changed_pay(tmp_path):
    if not shutil.which("soffice") and not os.environ.get("FELTMATH_REQUIRE_PROGRAMS"):
        pytest.skip("LibreOffice is not installed")
    original = feltmath.sheet("top-flush", tmp_path)[1]
    workbook = openpyxl.load_workbook(original)  # saving drops the stored results, so they must be worked out
    workbook.save(tmp_path / "before.xlsx")
    next(row for row in workbook["top-flush-bonus 1"].iter_rows() if row[0].value == "5-card flush")[1].value = 12
    workbook.save(tmp_path / "after.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", "before.xlsx", "after.xlsx"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True, timeout=180)
    stored, before, after = (
        openpyxl.load_workbook(tmp_path / name, data_only=True)
        for name in (original, "out/before.xlsx", "out/after.xlsx")
    )
    numbers = [
        (tab.title, cell)
        for tab in stored
        for row in tab.iter_rows()
        for cell in row
        if type(cell.value) in (int, float)
    ]
    assert len(numbers) > 900
    for tab, cell in numbers:
        assert before[tab][cell.coordinate].value == pytest.approx(cell.value, rel=1e-11, abs=1e-14)
    changed = only(variant("top-flush", **{"top-flush-bonus__paytables__1__5-card flush": 12}), "top-flush-bonus")
    summary = next(row for row in after["Summary"].iter_rows(values_only=True) if row[:2] == ("Top Flush Bonus", "1"))
    assert (summary[2], summary[6]) == pytest.approx((float(changed.return_to_player), changed.standard_deviation))
    assert feltmath.verify("top-flush", tmp_path / "out/before.xlsx").differences == []
    assert not feltmath.verify("top-flush", tmp_path / "out/after.xlsx").holds


@pytest.mark.slow
def test_the_printed_command_writes_the_same_bytes_in_a_new_process(tmp_path):
    paths = feltmath.sheet(
        "three-card-poker", tmp_path, client="Añejo & Co", paper="letter", strategy="Q64", audit="full"
    )
    command = html.unescape(re.search("<pre>(feltmath sheet .*)</pre>", paths[2].read_text("utf-8"))[1])
    environment = os.environ | {"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "7"}
    subprocess.run(
        [sys.executable, "-m", *shlex.split(command), "--threads=1"], cwd=tmp_path, env=environment, check=True
    )
    assert [path.name for path in paths if path.read_bytes() != (tmp_path / "again" / path.name).read_bytes()] == []
    assert pypdfium2.PdfDocument(paths[0])[0].get_size() == (612, 792)
    assert "the full audit agrees" in pdf_text(paths[0])


def test_a_hostile_name_stays_text_everywhere(cli, tmp_path):
    side = {"kind": "side", "ranking": "three-card", "paytables": {"@SUM(A1)": {"pair": 2}}}
    game = feltmath.load_game("three-card-poker", overrides={"name": HOSTILE, ("wagers", HOSTILE): side})
    pdf, xlsx, page, record, word = feltmath.sheet(game, tmp_path / "out", author=HOSTILE)
    assert sorted((tmp_path / "out").iterdir()) == sorted([pdf, xlsx, page, record, word])
    assert docx.Document(word).paragraphs[1].text == HOSTILE
    assert HOSTILE in pdf_text(pdf)
    assert HOSTILE in page_text(page)
    cells = [cell for tab in openpyxl.load_workbook(xlsx) for row in tab.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if "1+1 <b>" in str(cell.value)} == {"s"}
    fields = [field for row in csv.reader(cli("analyze", record, "--format", "csv").out.splitlines()) for field in row]
    assert f"'{HOSTILE}" in fields
    assert not [field for field in fields if field.startswith(("=", "@", "+"))]
    assert "<b>" not in cli("analyze", record, "--format", "markdown").out + feltmath.analyze(game)._repr_html_()


@pytest.mark.slow
def test_a_variants_rules_and_readings_read_true(tmp_path):
    game = variant("high-card-flush", main__dealer_qualifies="3-card J-high", main__max_payout=900, main__min_play=0.5)
    text = page_text(feltmath.sheet(game, tmp_path)[2])
    assert "qualifies with a 3-card J-high flush or better" in text
    assert "6-card flush or a 7-card flush, the Play wager is from 0.5 to 3 times the ante" in text
    assert "more than $900" in text
    assert "the ace is high only. The return would fall by 7.4218 points, to 79.4918%" in text


def test_the_rules_give_each_hands_own_pay_and_bonus(tmp_path):
    game = variant("three-card-poker", main__paytables__1__pair=2, main__ante_bonus={"straight flush": "drop"})
    text = page_text(feltmath.sheet(game, tmp_path, wager="main")[2])
    assert "three of a kind 2 to 1 straight 1 to 1 flush 1 to 1 pair 2 to 1" in text
    assert "straight flush wins 1 to 1 three of a kind wins 4 to 1 straight wins 1 to 1 any other hand not paid" in text


def between(text, start, end):
    return text[text.index(start) : text.index(end, text.index(start))]


@pytest.fixture(scope="module")
def caribbean(tmp_path_factory):
    paths = feltmath.sheet("caribbean-stud", tmp_path_factory.mktemp("sheet"))
    return page_text(paths[2]), openpyxl.load_workbook(paths[1]), openpyxl.load_workbook(paths[1], data_only=True)


def test_the_rules_are_whole_and_cite_what_they_rest_on(caribbean):
    text = caribbean[0]
    rules = between(text, "A number in square brackets", "are not known to settle these points")
    interpretations = between(text, "are not known to settle these points", "The figures hold only as far")
    assumptions = between(text, "The figures hold only as far", "Example rounds")
    for sentence in ("one standard deck of 52 cards.", "Equal hands push.", "The paytable pays the Play wager."):
        number = re.search(rf"{sentence}[^\[]{{0,40}}\[(I\d+)\]", rules)[1]
        assert re.search(rf" {number} Ante and call: [^:]*{sentence}", interpretations)
    assert re.search(r"seed of \$10,000 and rises by 70% of each stake on this wager. \[A\d\]", rules)
    assert ("999 to 1" in rules, "999 to 1" in assumptions) == (False, True)
    assert ("misdeal voids all hands and payoffs. [" in rules, "misdeal" in interpretations) == (False, False)
    assert "The player folds loses not made The dealer does not qualify wins 1 to 1 is returned" in rules
    assert "points, to 107.77" in assumptions


def test_an_interpretations_effect_is_that_of_the_game_with_the_other_answer(caribbean):
    lose_ties = {"ante": {"tie": "lose"}, "bets": {"tie": "lose"}}
    result = only("caribbean-stud")
    ties = next(row for row in result.rows if row.outcome == "push")
    change = result.expected_value - only(variant("caribbean-stud", main__settle=lose_ties)).expected_value
    assert float(change) == pytest.approx(float(3 * ties.probability), rel=0.01)
    assert f"The dealer wins ties. The return would fall by {rounded(100 * change, 4)} points." in caribbean[0]


def test_a_jackpot_is_not_blended_with_its_shares(caribbean):
    assert re.search(r"1, won whole \$10,000 70.00% 649,740.0 \$120,720.\d\d", caribbean[0])
    assert not re.search(r"\.\d{13}", caribbean[0])


def test_a_progressives_table_adds_up_to_its_headline(caribbean):
    text, live, stored = caribbean
    rows = {row[0]: row for row in stored["progressive 1 long run"].iter_rows(values_only=True)}
    parts = [rows[row.outcome][6] for row in only("caribbean-stud", "progressive").rows]
    assert sum(parts) == pytest.approx(rows["Long-run return"][6]) == 232409 / 324870
    summary = next(row for row in live["Summary"].iter_rows(values_only=True) if row[0] == "Progressive jackpot")
    assert [summary[n].startswith("='progressive 1 long run'!") for n in (2, 6)] == [True, True]
    assert "Progressive jackpot 1 71.5391% 28.4609% 0.366% 156.6108" in text


@pytest.mark.slow
def test_every_priced_strategy_is_defined_and_every_wager_has_an_example(caribbean):
    text = caribbean[0]
    assert "any-pair: Bet 2x if the hand is a pair or better. Otherwise fold." in text
    assert all(f" {name}: " in text for name in ("optimal", "three-rules", "A-K-J-8-3", "any-ace-king", "always-play"))
    assert "Ante $10 wins 1 to 1 $10 Play wager $20 wins 2 to 1 $40 Total $50" in text
    assert "flush. Bet Stake Settlement Net win Wager $1 wins $50, and the stake is not returned $49" in text


@pytest.mark.parametrize(("suffix", "read"), [("pdf", pdf_text), ("html", page_text)])
def test_no_program_text(written, suffix, read):
    analysis, paths = written
    text = re.sub(r"feltmath sheet \S+|^.*?CERTIFICATION|^.*Certification math sheet", "", read(paths[suffix]))
    ids = [name for name in analysis.game.wagers if "-" in name and name != "three-card-bonus"]
    assert not re.search(
        "|".join([r"[a-z]_[a-z\d]|\*|Max\(|\(main\)|-0\.0*%|unsafe|hand command|\breadings?\b", *ids]), text
    )


@pytest.mark.slow
def test_real_bands_and_small_shares(tmp_path):
    text = page_text(feltmath.sheet("top-flush", tmp_path, wager=["main", "straight-flush-jackpot"], paytable=1)[2])
    assert "1 1,000 61.00% 115.70% 57.30% 124.40%" in text
    assert "T-6-2 fold 0.047%" in text
    assert feltmath.verify("top-flush", tmp_path / "top-flush.pdf").holds


@pytest.mark.slow
def test_a_sheet_neither_heeds_nor_changes_the_callers_matplotlib(tmp_path):
    script = """
import os, sys, warnings, feltmath, matplotlib
from concurrent.futures import ThreadPoolExecutor
os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
feltmath.sheet("three-card-poker", sys.argv[1], wager="pair-plus")
before = dict(matplotlib.rcParams.copy()), list(warnings.filters)
with ThreadPoolExecutor() as pool:
    list(pool.map(lambda n: feltmath.sheet("three-card-poker", sys.argv[1] + str(n), paytable=n), [1, 2]))
assert before == (dict(matplotlib.rcParams.copy()), list(warnings.filters))"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "out"], check=True, env=os.environ | {"MPLBACKEND": "agg"})


def test_a_failed_run_leaves_earlier_files_whole(cli, tmp_path):
    (tmp_path / "three-card-poker.pdf").write_text("earlier")
    (tmp_path / "three-card-poker.json").mkdir()
    run = cli("sheet", "three-card-poker", "--wager", "pair-plus", "--out", tmp_path)
    assert (run.status, "three-card-poker.json" in run.err) == (2, True)
    assert (tmp_path / "three-card-poker.pdf").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 2
    run = cli("sheet", "three-card-poker", "--wager", "pair-plus", "--out", tmp_path / "three-card-poker.pdf" / "in")
    assert (run.status, "cannot write" in run.err) == (2, True)


def test_long_names_and_figures_stay_on_the_page(tmp_path):
    side = {"kind": "side", "ranking": "three-card", "paytables": {"W" * 60: {"pair": 10**20}}}
    game = feltmath.load_game("three-card-poker", overrides={"name": "W" * 120, ("wagers", "W" * 110): side})
    assert_within_margins(feltmath.sheet(game, tmp_path, wager="W" * 110)[0])


def test_the_top_award_is_told_from_the_largest_net_win(tmp_path):
    """A royal is paid 500 to 1 on the blind unless it is on the board, where it ties."""
    text = page_text(feltmath.sheet("ultimate-texas-holdem", tmp_path, wager="main")[2])
    one_in = Fraction(comb(52, 7), 4 * comb(47, 2)) / (1 - Fraction(1, comb(7, 2)))
    assert round(one_in) == 32_487
    assert "royal flush: 500 to 1 1 in 32,487 505 1 in 46,640" in text
    assert "Ending Ante Blind Raise The player folds loses loses not made" in text
    assert "does not qualify, and the player's hand is better is returned by the paytable wins 1 to 1" in text
