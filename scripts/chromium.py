"""Debian's Chromium, for the tests and the benchmark of the workbench."""

import shutil
from pathlib import Path

from selenium import webdriver

# It is told to call no service of its own, and can resolve no name but this machine's.
FLAGS = [
    *("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1360,1000"),
    *(
        "--disable-background-networking",
        "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ),
    "--no-proxy-server",
]


def is_installed() -> bool:
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


def started(downloads: Path) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = str(shutil.which("chromium"))
    for flag in FLAGS:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))
