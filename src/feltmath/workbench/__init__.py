"""The workbench: a page on the user's own machine, over the same library and documents as the commands.

The page holds the rules and the files, and sends them with each request. The server keeps nothing, and has no way to
reach a file of the user's.

- `app` has the routes and their guards, and `running` streams a job's progress and its answer.
- `drafts` reads the rules that the page sends, `pay_grid` edits their pays, and `lines` finds a mistake in their text.
- `designing`, `verifying` and `hands` are the three jobs. Each has a script in static/.
"""

import logging
import os
import secrets
import socket

from waitress.server import create_server

from feltmath.errors import OptionError
from feltmath.workbench.app import MAX_REQUEST_BYTES, create_app

LOOPBACK = "127.0.0.1"
MAX_PORT = 65_535
THREADS = 16  # each request holds one while its job runs, and a browser opens up to six at once
NEVER_SPILL_TO_DISK = 2 * MAX_REQUEST_BYTES


class Workbench:
    """A server that is listening. With a port of 0, it takes any that is free."""

    def __init__(self, port: int = 0) -> None:
        if not 0 <= port <= MAX_PORT:
            raise OptionError(f"port: expected a number from 1 to {MAX_PORT}, not {port}")
        try:
            listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise OptionError(f"port: cannot listen on {port}: {os.strerror(error.errno or 0)}") from None
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/?token={token}"
        logging.getLogger("waitress").setLevel(logging.ERROR)
        self._server = create_server(
            create_app(token, port),
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=MAX_REQUEST_BYTES,
            inbuf_overflow=NEVER_SPILL_TO_DISK,
            outbuf_overflow=NEVER_SPILL_TO_DISK,
            channel_request_lookahead=1,  # so that a job can tell that its page has stopped waiting
        )

    def run(self) -> None:
        """Serves until Ctrl-C."""
        self._server.run()
