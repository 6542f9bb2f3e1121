"""Reads and writes users' files: whole or not at all, and with a plain error when that fails."""

import codecs
import json
import os
import re
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from feltmath.errors import FileError
from feltmath.fingerprint import source_sha256
from feltmath.version import FORMAT, VERSION

MEGABYTE = 1_000_000
NOT_TEXT = "not text in UTF-8, UTF-16 or Windows-1252; save the file as UTF-8"
TERMINATING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

_UTF_8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}")


def too_large(path: Path, max_bytes: int) -> FileError:
    return FileError(f"{path}: larger than the limit of {max_bytes // MEGABYTE:,} MB")


def check_size(path: Path, max_bytes: int) -> None:
    try:
        if not path.is_file():
            raise FileError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
        if path.stat().st_size > max_bytes:
            raise too_large(path, max_bytes)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None


def read_bytes(path: Path, max_bytes: int) -> bytes:
    check_size(path, max_bytes)
    try:
        return path.read_bytes()
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from None


def encoding_of(data: bytes) -> str:
    """Tells whether a file is in UTF-16, UTF-8 or Windows-1252.

    A file with any multi-byte UTF-8 letter is UTF-8. A stray byte in it is then an error, and cannot garble those
    letters.
    """
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8-sig" if data.isascii() or _UTF_8_LETTER.search(data) else "windows-1252"


def text_in(data: bytes) -> str:
    """Gives the text with plain line ends. Raises ValueError, with the line, for bytes that are not text."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        is_utf_8 = "8" in error.encoding
        reason = "not UTF-8, as other letters in the file are; save it as UTF-8" if is_utf_8 else NOT_TEXT
        raise ValueError(f"line {line}: the byte 0x{error.object[error.start]:02X} is {reason}") from None
    if "\0" in text:
        raise ValueError(NOT_TEXT)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, max_bytes: int) -> str:
    return text_of_file(path, read_bytes(path, max_bytes))


def text_of_file(path: Path, data: bytes) -> str:
    try:
        return text_in(data)
    except ValueError as error:
        raise FileError(f"{path}: {error}") from None


def write_files(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    """Writes all of the files or none: after any failure, the earlier files are as they were.

    A file that is too long to hold can come in parts. A link stays a link, and a file keeps its permissions.
    """
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    path = Path()  # the loops below leave it at the file that failed
    try:
        with _unwinding_when_terminated(), _scratch_files() as scratch, ExitStack() as undoing:
            drafts = {path: _scratch_file(target, scratch) for path, target in targets.items()}
            for path, data in contents.items():
                _write_draft(drafts[path], data, targets[path], path)
            for path, target in targets.items():
                if len(targets) > 1:
                    _prepare_to_undo(target, scratch, undoing)
                drafts[path].replace(target)
            undoing.pop_all()
    except OSError as error:
        reason = "its folder is a file" if isinstance(error, FileExistsError) else error.strerror
        raise FileError(f"cannot write {path}: {reason}") from None


@contextmanager
def _scratch_files() -> Iterator[list[Path]]:
    """Yields a list, and removes the files that are in it when the block ends."""
    paths: list[Path] = []
    try:
        yield paths
    finally:
        for path in paths:
            _remove(path)


def _scratch_file(target: Path, scratch: list[Path]) -> Path:
    """Names a hidden file beside the target, and adds it to `scratch`."""
    path = target.with_name(f".{os.urandom(8).hex()}.draft")
    scratch.append(path)
    return path


def _remove(path: Path) -> None:
    if os.path.exists(path):
        path.unlink()


def _write_draft(draft: Path, data: bytes | Iterable[bytes], target: Path, path: Path) -> None:
    if os.path.lexists(target) and not target.is_file():
        raise FileError(f"cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}")
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        file.writelines([data] if isinstance(data, bytes) else data)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        draft.chmod(target.stat().st_mode)


def _prepare_to_undo(target: Path, scratch: list[Path], undoing: ExitStack) -> None:
    """Keeps a copy of the old file, to put back if this file or a later one cannot be replaced."""
    if not target.exists():
        undoing.callback(_remove, target)
        return
    old = target.stat()
    copy = _scratch_file(target, scratch)
    copy.write_bytes(target.read_bytes())
    copy.chmod(old.st_mode)
    os.utime(copy, ns=(old.st_atime_ns, old.st_mtime_ns))

    def put_back() -> None:
        try:
            if not os.path.samestat(target.stat(), old):
                copy.replace(target)
        except OSError as error:
            scratch.remove(copy)
            raise FileError(f"cannot put the earlier {target} back: {error.strerror}. It is kept as {copy}") from None

    undoing.callback(put_back)


@contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """Lets the block clean up before a signal such as SIGTERM ends the process, which it then still does."""
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        if not received:
            received.append(number)
            raise SystemExit(128 + number)  # the status that a shell gives to death by this signal

    fatal = []
    if threading.current_thread() is threading.main_thread():  # no other thread may set a handler
        fatal = [number for number in TERMINATING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, unwind)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def as_json(record: Mapping[str, object]) -> str:
    """Writes a record as JSON, headed by its format and the engine that made it."""
    engine = {"version": VERSION, "source_sha256": source_sha256()}
    return json.dumps({"format": FORMAT, "engine": engine, **record}, indent=2, allow_nan=False) + "\n"
