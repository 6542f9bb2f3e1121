"""Prints a requirements file with the lowest version that pyproject.toml allows of all that builds or runs feltmath."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
for requirement in (*project["build-system"]["requires"], *project["project"]["dependencies"]):
    print(requirement.replace(">=", "=="))
