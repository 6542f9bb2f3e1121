"""A writer turns a Document into one format. Each is a module with a `write` function, loaded when asked for."""

from importlib import import_module

from feltmath.reports.document import Document


def render(document: Document, writer: str) -> bytes:
    output: str | bytes = import_module(f"{__name__}.{writer}").write(document)
    return output.encode() if isinstance(output, str) else output
