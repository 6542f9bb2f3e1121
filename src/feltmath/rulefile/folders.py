"""Where the files that a rule file names are found: on the disk, or only among some that were handed over."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from feltmath.errors import FileError
from feltmath.files import read_bytes, too_large


class Disk:
    def locate(self, name: str | os.PathLike[str], folder: Path | None) -> Path:
        return Path(name) if folder is None else folder / str(name).replace("\\", "/")

    def has(self, path: Path) -> bool:
        return os.path.exists(path)

    def are_the_same(self, path: Path, other: Path) -> bool:
        return path.samefile(other)

    def read(self, path: Path, max_bytes: int) -> bytes:
        return read_bytes(path, max_bytes)


@dataclass(frozen=True)
class FilesGiven:
    """Files in memory, by their names. A path counts only by its last part, and the disk is never looked at."""

    contents: Mapping[str, bytes]

    def locate(self, name: str | os.PathLike[str], folder: Path | None) -> Path:
        return Path(str(name).replace("\\", "/").rpartition("/")[-1])

    def has(self, path: Path) -> bool:
        return str(path) in self.contents

    def are_the_same(self, path: Path, other: Path) -> bool:
        return path == other

    def read(self, path: Path, max_bytes: int) -> bytes:
        if not self.has(path):
            raise FileError(f"{path}: no such file")
        if len(self.contents[str(path)]) > max_bytes:
            raise too_large(path, max_bytes)
        return self.contents[str(path)]


Folder = Disk | FilesGiven
DISK = Disk()


def folder_of(files: Mapping[str, bytes] | None) -> Folder:
    return DISK if files is None else FilesGiven(files)
