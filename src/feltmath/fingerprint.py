"""A fingerprint of the source, so that a report can say exactly which engine made it."""

import hashlib
from functools import cache
from pathlib import Path

from feltmath._kernel_sources import KERNEL_SOURCES_SHA256

PACKAGE = Path(__file__).parent
SOURCE_SUFFIXES = {".py", ".toml", ".json", ".html", ".css", ".js", ".typ", ".xml"}


@cache
def source_sha256() -> str:
    """Hashes the installed package's source files, and the source from which its kernels were compiled.

    Paths and line ends are made uniform, so the same source gives the same fingerprint on every system.
    """
    digest = hashlib.sha256(KERNEL_SOURCES_SHA256.encode())
    names = (path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    for name in sorted(names):
        source = (PACKAGE / name).read_bytes().replace(b"\r\n", b"\n")
        digest.update(f"{name}\0".encode() + source + b"\0")
    return digest.hexdigest()
