"""The workbench's routes, and the guard that every request must pass."""

from collections.abc import Callable
from contextlib import suppress
from hmac import compare_digest
from pathlib import Path

from flask import Flask, Response, abort, render_template, request, send_from_directory
from werkzeug.exceptions import HTTPException

from feltmath.documents import MAX_BYTES
from feltmath.files import MEGABYTE
from feltmath.reports import writers
from feltmath.tools.games import games
from feltmath.version import VERSION
from feltmath.workbench import designing, hands, verifying
from feltmath.workbench.running import Job, streamed

MAX_UPLOAD_BYTES = MAX_BYTES  # of any one file. Each kind of file then has its own limit, as on the command line
MAX_REQUEST_BYTES = 3 * MAX_UPLOAD_BYTES + 10 * MEGABYTE  # a submission and a game, in base 64
SHARED_STYLES = ("page.css", "marks.css")  # the sheet's own, and the working paper's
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
# Windows' registry can give these another type, and the browser would then refuse them.
TYPES = {".js": "text/javascript", ".css": "text/css"}


def create_app(token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder="static")
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def guard() -> None:
        """Another site can make a browser call this one. It cannot fake the host, the origin or the token."""
        host = request.headers.get("Host", "").lower()
        if host not in hosts:
            abort(403, "The workbench answers only to 127.0.0.1 and localhost.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "The workbench answers only its own page.")
        if not compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that feltmath serve printed, with its token.")

    @app.after_request
    def add_the_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return Response(f"{error.description}\n", error.code, mimetype="text/plain")

    @app.get("/")
    def page() -> str:
        listed = games().as_dict()["games"]
        return render_template("index.html", token=token, games=listed, version=VERSION, max_bytes=MAX_UPLOAD_BYTES)

    @app.get("/static/<name>")
    def asset(name: str) -> Response:
        if Path(name).suffix not in TYPES:
            abort(404)
        folder = Path(writers.__file__).parent if name in SHARED_STYLES else Path(__file__).with_name("static")
        return send_from_directory(folder, name, mimetype=TYPES[Path(name).suffix])

    @app.post("/jobs/<name>")
    def job(name: str) -> Response:
        if name not in JOBS:
            abort(404)
        asked = None
        with suppress(RecursionError):
            asked = request.get_json()
        if not isinstance(asked, dict):
            abort(400, "Expected a JSON object.")
        has_gone: Callable[[], bool] = request.environ.get("waitress.client_disconnected", lambda: False)
        return Response(streamed(JOBS[name], asked, has_gone), mimetype="application/x-ndjson")

    return app
