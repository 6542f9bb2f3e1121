"""Times the workbench in Chromium, from a changed pay to the new figures on the page. Needs feltmath[test]."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import chromium
from tabulate import tabulate

import feltmath

TARGET = 300  # milliseconds
CHANGES = 10
# Its last argument is called with the milliseconds that passed. It raises the first pay that is a whole number.
CHANGE_A_PAY = """
const [raise, done] = arguments;
const cell = findAll("#grid fieldset input").find((each) => /^\\d+$/.test(each.value));
const started = performance.now();
new MutationObserver(() => requestAnimationFrame(() => done(performance.now() - started)))
  .observe(find("#figures"), {childList: true});
cell.value = Number(cell.value) + raise;
cell.dispatchEvent(new Event("input"));
"""
CHOOSE = "find(arguments[0]).value = arguments[1]; find(arguments[0]).dispatchEvent(new Event('change'));"


def wait_until_idle(driver) -> None:
    time.sleep(0.6)
    while driver.execute_script("return running.size"):
        time.sleep(0.05)


def main() -> None:
    rows = []
    command = [sys.executable, "-m", "feltmath", "serve", "--no-browser"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        try:
            address = server.stdout.readline().strip()
            with chromium.started(Path(folder)) as driver:
                for game in ("top-flush", "caribbean-stud"):
                    driver.switch_to.new_window("tab")
                    driver.get(address)
                    wait_until_idle(driver)
                    driver.execute_script(CHOOSE, "#game", game)
                    for wager in feltmath.load_game(game).wagers:
                        wait_until_idle(driver)
                        driver.execute_script(CHOOSE, "#wager", wager)
                        wait_until_idle(driver)
                        times = []
                        for number in range(CHANGES):
                            time.sleep(number * 0.06)  # so that some changes come while the return table is made
                            times.append(driver.execute_async_script(CHANGE_A_PAY, 1))
                        verdict = "met" if max(times) <= TARGET else "MISSED"
                        rows.append([game, wager, round(median(times)), round(max(times)), TARGET, verdict])
        finally:
            server.terminate()
    print(tabulate(rows, ["game", "wager", "median ms", "worst ms", "at most", ""], "github"))


if __name__ == "__main__":
    main()
