"""Prints what feltmath and its Windows tests need there. pip would read the conditions as for this machine."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
for text in [*project["dependencies"], "pytest", "hypothesis", "colorama"]:
    requirement = Requirement(text)
    if not requirement.marker or requirement.marker.evaluate({"sys_platform": "win32"}):
        print(f"{requirement.name}{requirement.specifier}")
