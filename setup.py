"""Compiles the Cython kernels. FELTMATH_CHECKED=1 builds them with bounds checks on."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("FELTMATH_CHECKED") == "1"
PACKAGES = {"ext": "feltmath.counting", "ext/recount": "feltmath.assurance.recount"}
# No -march: the same build must run on any processor of its family.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0"]

kernels = [
    Extension(f"{package}.{source.stem}", [source.as_posix()], extra_compile_args=FLAGS)
    for folder, package in PACKAGES.items()
    for source in sorted(Path(folder).glob("*.pyx"))
]

setup(
    ext_modules=cythonize(
        kernels,
        build_dir="build/checked" if CHECKED else "build/fast",
        include_path=list(PACKAGES),
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
