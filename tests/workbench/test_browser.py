"""The three jobs and the guards, in a real browser. FELTMATH_SCREENSHOTS names a folder for a picture of each."""

import os
import shlex
import tomllib
from pathlib import Path

import chromium
import pytest
from plain import only, variant
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import feltmath
from feltmath.model.amounts import rounded

pytestmark = pytest.mark.slow

HOSTILE = '<img src=x onerror="document.title=1"><b>x</b>'
SUBMITTED = """Hand,Pays,Combinations,Probability
Straight flush,40,48,0.0022
Drilling,30,52,0.0024
Straight,6,720,0.0326
Flush,4,1096,0.0496
Pair,1,3744,0.1694
Nothing,-1,16440,0.7439

The house edge is 2.32%.
A table deals about 60 hands an hour.
"""


class Browser:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def find(self, selector):
        return self.wait(lambda: self.driver.find_element("css selector", selector))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def wait(self, condition):
        return WebDriverWait(self.driver, 90, poll_frequency=0.05).until(lambda _: condition())

    def text(self, selector):
        return " ".join(self.driver.execute_script("return find(arguments[0])?.innerText ?? ''", selector).split())

    def shows(self, selector, words):
        self.wait(lambda: words in self.text(selector) and not self.all(f"{selector}[aria-busy=true]"))

    def click(self, selector):
        self.find(selector).click()

    def choose(self, selector, value):
        self.find(f"{selector} option[value='{value}']")
        Select(self.find(selector)).select_by_value(value)

    def type(self, selector, text):
        self.find(selector).send_keys(Keys.CONTROL, "a", Keys.NULL, text)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def download(self, selector, name):
        self.click(selector)
        self.wait((self.downloads / name).exists)
        return self.downloads / name

    def picture(self, name):
        if folder := os.environ.get("FELTMATH_SCREENSHOTS"):
            self.driver.save_screenshot(Path(folder) / f"{name}.png")


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    if not chromium.is_installed() and not os.environ.get("FELTMATH_REQUIRE_PROGRAMS"):
        pytest.skip("Chromium is not installed")
    downloads = tmp_path_factory.mktemp("downloads")
    with chromium.started(downloads) as driver:
        yield Browser(driver, downloads)


@pytest.fixture
def browser(started, server):
    started.driver.switch_to.new_window("tab")
    started.driver.get(server[0])
    started.shows("#figures", "97.4955%")
    yield started
    assert [each for each in started.driver.get_log("browser") if "status of 403" not in each["message"]] == []


def percent(share):
    return f"{rounded(100 * share, 4)}%"


def cell(row):
    return f"""#grid:not([inert]) input[data-row$='"{row}"]']"""


def test_designing_from_a_pay_to_a_sheet(browser):
    browser.choose("#wager", "top-flush-bonus")
    browser.type(cell("5-card flush"), "11")
    game = variant("top-flush", **{"top-flush-bonus__paytables__1__5-card flush": 11})
    now, first = (only(each, "top-flush-bonus") for each in (game, "top-flush"))
    beside = f"Return {percent(now.return_to_player)} {percent(first.return_to_player)} +2.8514"
    browser.shows("#figures", beside)
    browser.shows("#detail", "5-card flush 11 3,814,668")
    browser.picture("design")
    browser.driver.refresh()
    browser.shows("#figures", beside)
    assert browser.find(cell("5-card flush")).get_property("value") == "11"
    for detail, words in {"strategy": "T-8-6", "summary": "straight-flush-jackpot", "spread": "95% band"}.items():
        browser.click(f"[data-detail={detail}]")
        browser.shows("#detail", words)
    assert browser.find("#detail img").get_property("naturalWidth") > 0
    browser.picture("spread")
    browser.click("[data-detail=download]")
    saved = feltmath.load_game(browser.download("#save-rules", "top-flush-variant.toml"))
    assert saved.rules["wagers"] == game.rules["wagers"]
    assert browser.download("#save-sheet", "top-flush-variant.pdf").read_bytes().startswith(b"%PDF")


def test_a_mistake_is_shown_in_place_and_outlasts_a_reload(browser):
    browser.choose("#wager", "top-flush-bonus")
    browser.type(cell("6-card flush"), "lots")
    browser.shows("#mistakes", "lots")
    browser.driver.refresh()
    browser.shows("#mistakes", "lots")
    assert [each.get_property("value") for each in browser.all("#grid [aria-invalid=true]")] == ["lots"]
    assert "%" not in browser.text("#figures") + browser.text("#detail"), "no figure outlives its rules"
    browser.click("[data-editor=rules]")
    browser.shows("#mistakes", "Line")
    browser.type("#text", 'extends = "top-flush"\n\n[wagers.main]\ndealer_qualifys = "any"')
    browser.shows("#mistakes", "Line 4 wagers.main.dealer_qualifys: unknown key")
    assert browser.text("#gutter .mistaken") == "✗ 4"
    browser.picture("mistake")


def test_no_pay_and_no_comment_is_lost_between_the_grid_and_the_text(browser, tmp_path):
    pays = "flush = 4 # as filed\npair = 1\nstraight = 6\n"
    wager = "[wagers.plus]\nkind = 'side'\nranking = 'three-card'\n[wagers.plus.paytables.A]"
    rules = f"name = 'Mine'\ncards = 3\n{wager}\n{pays}"
    (tmp_path / "mine.toml").write_text(rules)
    browser.find("#rule-files").send_keys(str(tmp_path / "mine.toml"))
    browser.shows("#grid", "Paytable A")
    browser.type(cell("flush"), Keys.BACKSPACE)
    without_it = feltmath.load_game(tomllib.loads(rules.replace("flush = 4", "")))
    browser.shows("#figures", percent(only(without_it, "plus", "A").return_to_player))
    browser.type(cell("flush"), "3")
    browser.type(cell("pair"), "lots")
    browser.type(cell("straight"), "7")
    browser.shows("#mistakes", "lots")
    browser.click("[data-editor=rules]")
    browser.shows("#mistakes", "Line 8")
    assert browser.find("#text").get_property("value").endswith('flush = 3 # as filed\npair = "lots"\nstraight = 7\n')
    browser.click("[data-editor=pays]")
    assert browser.text("#pays") == "The pays are shown again once the mistake in the text is mended."


def test_verifying_settles_each_query_with_a_click(browser, cli, monkeypatch):
    submitted = browser.downloads / "pair-plus.csv"
    submitted.write_text(SUBMITTED)
    browser.choose("#game", "three-card-poker")
    browser.shows("#figures", "96.6270%")
    browser.click("[data-page=verify]")
    browser.find("#submission").send_keys(str(submitted))
    browser.shows("#verdict", "? Three Card Poker: the submission is not settled")
    browser.picture("verify")
    browser.click(".query .say")
    browser.shows("#answers", "“Drilling” is three of a kind")
    browser.driver.refresh()
    browser.shows("#submitted", "Drop pair-plus.csv here again")
    dropping = "const d = new DataTransfer(); d.items.add(new File([arguments[0]], 'pair-plus.csv'));"
    browser.driver.execute_script(
        f"{dropping} document.dispatchEvent(new DragEvent('drop', {{dataTransfer: d}}))", SUBMITTED
    )
    browser.shows("#verdict", "1 figure in the text needs your eye")
    browser.click(".query .pass")
    browser.shows("#verdict", "✓ Three Card Poker: the submission agrees")
    assert "60⊘" in browser.text("#marked")
    assert "the submission agrees" in browser.download("[data-file=paper]", "pair-plus-verdict.html").read_text("utf-8")
    browser.download("[data-file=hints]", "pair-plus-hints.toml")
    monkeypatch.chdir(browser.downloads)
    assert cli(*shlex.split(browser.text("#command"))[1:]).status == 0


def test_trying_a_hand_by_mouse_and_by_keyboard(browser):
    browser.choose("#game", "caribbean-stud")
    browser.shows("#figures", "94.7757%")
    browser.click("[data-page=hand]")
    for card in ("As", "Kh", "Jd", "8c", "4c", "4c", "3c"):  # the second click takes the 4 back
        browser.click(f"[data-card='{card}']")
    browser.press(Keys.ARROW_UP, Keys.ARROW_UP, Keys.ARROW_RIGHT, Keys.SPACE)
    value = feltmath.hand("caribbean-stud", "As Kh Jd 8c 3c", upcard="2h").actions["play 2x"]
    browser.shows("#values", str(value))
    assert "progressive" in browser.text("#values").lower()
    browser.picture("hand")
    browser.driver.refresh()
    browser.shows("#values", str(value))


def test_every_control_has_a_name_and_the_keyboard_reaches_it(browser):
    reached = []
    for _ in range(30):
        browser.press(Keys.TAB)
        reached.append(browser.driver.switch_to.active_element)
    shown = [
        each for each in browser.all("button, input, select, summary") if each.is_displayed() and each.size["width"]
    ]
    assert len(shown) > 12
    assert [each.get_attribute("outerHTML") for each in shown if each not in reached or not each.accessible_name] == []


def test_a_long_count_shows_progress_and_can_be_cancelled(browser):
    browser.choose("#game", "pai-gow-poker")
    browser.wait(lambda: browser.find("#progress").get_dom_attribute("value"))
    browser.picture("progress")
    browser.click("#cancel")
    browser.shows("#figures", "You cancelled this count.")
    browser.choose("#wager", "fortune")
    browser.shows("#figures", "House edge")
    browser.choose("#game", "three-card-poker")
    browser.shows("#figures", "96.6270%")


def test_a_users_text_stays_text(browser, tmp_path):
    side = f"kind = 'side'\nname = '{HOSTILE}'\nranking = 'three-card'\nhands.'{HOSTILE}'.same = 'suit'"
    rules = f"name = '{HOSTILE}'\ncards = 3\n[wagers.'{HOSTILE}']\n{side}\npaytables.'{HOSTILE}'.'{HOSTILE}' = 30"
    (tmp_path / "<b>.toml").write_text(rules)
    (tmp_path / "<b>.csv").write_text(f"Hand;Pays;Combinations\n{HOSTILE} y;30;1144\nLose;-1;20956\n\n&lt;b&gt; 17")
    browser.find("#rule-files").send_keys(str(tmp_path / "<b>.toml"))
    browser.shows("#detail", HOSTILE)
    assert HOSTILE in browser.text("#grid")
    browser.click("[data-page=verify]")
    browser.find("#submission").send_keys(str(tmp_path / "<b>.csv"))
    browser.shows("#verdict", HOSTILE)
    assert (browser.all("img[src=x], main b:not(.mark b)"), browser.driver.title) == ([], "feltmath workbench")


def test_a_rule_file_cannot_reach_the_disk(browser, server):
    (server[1] / "private.toml").write_text("extends = 'top-flush'")
    browser.click("[data-editor=rules]")
    browser.type("#text", f"extends = '{server[1] / 'private.toml'}'")
    browser.shows("#mistakes", "Line 1 extends: private.toml: no such file")


def test_the_page_loads_only_from_its_own_server_and_no_other_page_gets_in(browser, server):
    own, _, token = server[0].partition("?")
    loaded = browser.driver.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
    assert (len(loaded) > 8, [name for name in loaded if not name.startswith(own)]) == (True, [])
    browser.driver.get(own)
    assert "with its token" in browser.find("body").text
    browser.driver.get(f"{own.replace('127.0.0.1', 'elsewhere.test')}?{token}")  # the name leads to the same server
    assert "answers only to 127.0.0.1" in browser.find("body").text
