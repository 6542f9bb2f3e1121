"""Compiles setup.py's kernels in place with MinGW, for the Windows Python in the folder that is named."""

import os
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

from setuptools import Extension

PYTHON = Path(sys.argv[1])


def compile_it(kernel: Extension) -> None:
    built = Path("src", *kernel.name.split(".")).with_suffix(".pyd")
    if built.exists() and all(built.stat().st_mtime > Path(source).stat().st_mtime for source in kernel.sources):
        return
    flags = ["-shared", "-O2", "-DMS_WIN64", "-static-libgcc", f"-I{PYTHON / 'include'}"]
    subprocess.run(
        ["x86_64-w64-mingw32-gcc", *flags, *kernel.sources, PYTHON / "python311.dll", "-o", built], check=True
    )


with patch("setuptools.setup") as setup, patch("sysconfig.get_platform", return_value="win-amd64"):
    runpy.run_path("setup.py")
with ThreadPoolExecutor(os.cpu_count()) as pool:
    list(pool.map(compile_it, setup.call_args.kwargs["ext_modules"]))
