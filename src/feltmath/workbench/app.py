"""The workbench's routes, and the guard that every request must pass."""

import json
from collections.abc import Iterator
from hmac import compare_digest
from pathlib import Path
from typing import Any

from bottle import Bottle, HTTPError, abort, request, response
from jinja2 import Template

from feltmath.documents import MAX_BYTES
from feltmath.files import MEGABYTE
from feltmath.reports import writers
from feltmath.tools.games import games
from feltmath.version import VERSION
from feltmath.workbench import designing, hands, verifying
from feltmath.workbench.running import Job, streamed

MAX_UPLOAD_BYTES = MAX_BYTES  # of any one file. Each kind of file then has its own limit, as on the command line
MAX_REQUEST_BYTES = 3 * MAX_UPLOAD_BYTES + 10 * MEGABYTE  # a submission and a game, in base 64
STATIC, STYLES_OF_THE_REPORTS = Path(__file__).with_name("static"), Path(writers.__file__).parent
TYPES = {".js": "text/javascript", ".css": "text/css"}
ASSETS = {
    path.name: path for folder in (STATIC, STYLES_OF_THE_REPORTS) for path in folder.iterdir() if path.suffix in TYPES
}
JOBS: dict[str, Job] = {
    "open": designing.open_a_game,
    "edit": designing.edit,
    "figures": designing.figures,
    "tables": designing.tables,
    "summary": designing.all_wagers,
    "strategy": designing.strategy,
    "spread": designing.spread,
    "rule-file": designing.rule_file,
    "sheet": designing.sheet,
    "verify": verifying.verdict,
    "table": hands.table,
    "hand": hands.hand,
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def create_app(token: str, port: int) -> Any:
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    def guard() -> None:
        """Another site can make a browser call this one. It cannot fake the host, the origin or the token."""
        host = request.environ.get("HTTP_HOST", "").lower()
        if host not in hosts:
            abort(403, "The workbench answers only to 127.0.0.1 and localhost.")
        if request.environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
            abort(403, "The workbench answers only its own page.")
        if not compare_digest(request.query.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that feltmath serve printed, with its token.")

    def page() -> str:
        template = Template((STATIC / "index.html").read_text("utf-8"), autoescape=True)
        listed = games().as_dict()["games"]
        return str(template.render(token=token, games=listed, version=VERSION, max_bytes=MAX_UPLOAD_BYTES))

    app = Bottle()
    app.add_hook("before_request", guard)
    app.add_hook("after_request", lambda: response.headers.update(HEADERS))
    app.default_error_handler = _refusal
    app.get("/", callback=page)
    app.get("/static/<name>", callback=_asset)
    app.post("/jobs/<name>", callback=_job)
    return app


def _refusal(error: HTTPError) -> str:
    response.content_type = "text/plain; charset=utf-8"
    return f"{error.body}\n"


def _asset(name: str) -> bytes:
    if name not in ASSETS:
        abort(404, "There is no such file.")
    response.content_type = f"{TYPES[ASSETS[name].suffix]}; charset=utf-8"
    return ASSETS[name].read_bytes()


def _job(name: str) -> Iterator[str]:
    if name not in JOBS:
        abort(404, "There is no such job.")
    try:  # Bottle's own reader would copy a large request to the disk
        asked = json.loads(request.environ["wsgi.input"].read(max(request.content_length, 0)))
    except (ValueError, RecursionError):
        asked = None
    if not isinstance(asked, dict):
        abort(400, "Expected a JSON object.")
    response.content_type = "application/x-ndjson"
    return streamed(JOBS[name], asked, request.environ.get("waitress.client_disconnected", lambda: False))
