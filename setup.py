"""Compiles the Cython kernels. FELTMATH_CHECKED=1 builds them with bounds checks on."""

import hashlib
import os
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("FELTMATH_CHECKED") == "1"
BUILD = Path("build/checked" if CHECKED else "build/fast")
PACKAGES = {"ext": "feltmath.counting", "ext/recount": "feltmath.recount"}
# No -march: the same build must run on any processor of its family.
FLAGS = [] if os.name == "nt" else ["-O3", "-g0"]
# These are compiled a second time for AVX2, and counting/vectors.py picks one of the two at run time.
WITH_AVX2 = (
    ["_board_flushes", "_board_sums", "_census", "_draws", "_splits"]
    if sysconfig.get_platform().endswith("x86_64")
    else []
)
# Cython's code for array arguments is most of each kernel's compile time, so it is compiled once, for all of them.
SHARED = "feltmath._arrays"


def generated(name: str, text: str) -> str:
    """Writes a source file, unless it is there already and would only be compiled again. Gives its path."""
    source = BUILD / name
    if not source.exists() or source.read_text() != text:
        source.write_text(text)
    return source.as_posix()


def second_copy(name: str) -> Extension:
    source = generated(f"{name}_avx2.pyx", f'include "{name}.pyx"\n')
    return Extension(f"feltmath.counting.{name}_avx2", [source], extra_compile_args=[*FLAGS, "-mavx2"])


def fingerprint_of_the_kernels() -> Extension:
    """An install has the kernels but not their source, so the source's digest is compiled in beside them."""
    digest = hashlib.sha256()
    for name in sorted(path.as_posix() for pattern in ("*.pyx", "*.pxd") for path in Path("ext").rglob(pattern)):
        digest.update(f"{name}\0".encode() + Path(name).read_bytes().replace(b"\r\n", b"\n") + b"\0")
    source = generated("_kernel_sources.pyx", f'KERNEL_SOURCES_SHA256 = "{digest.hexdigest()}"\n')
    return Extension("feltmath._kernel_sources", [source])


kernels = [
    Extension(f"{package}.{source.stem}", [source.as_posix()], extra_compile_args=FLAGS)
    for folder, package in PACKAGES.items()
    for source in sorted(Path(folder).glob("*.pyx"))
]
shared = Extension(SHARED, [(BUILD / "_arrays.c").as_posix()], extra_compile_args=FLAGS)

BUILD.mkdir(parents=True, exist_ok=True)
setup(
    ext_modules=cythonize(
        [shared, fingerprint_of_the_kernels(), *map(second_copy, WITH_AVX2), *kernels],
        build_dir=BUILD.as_posix(),
        include_path=list(PACKAGES),
        shared_utility_qualified_name=SHARED,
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
