"""A real server answers only its own page, and touches none of the user's files."""

import json
import os
import signal
import socket
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from feltmath.workbench import Workbench
from feltmath.workbench.app import MAX_REQUEST_BYTES


def request(address, path="/", method="GET", body=None, token=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=60)
    headers = {name.replace("_", "-"): value for name, value in headers.items()} | {"Content-Type": "application/json"}
    connection.request(method, f"{path}?{parts.query if token is None else token}", body, headers)
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def job(address, name, /, **fields):
    return json.loads(request(address, f"/jobs/{name}", "POST", json.dumps(fields))[1].splitlines()[-1])


def test_it_listens_on_loopback_only_with_a_new_token_each_time():
    one, other = Workbench(), Workbench()
    assert one._server.socket.getsockname()[0] == "127.0.0.1"
    assert len({urlsplit(each.address).query for each in (one, other)}) == 2
    for each in (one, other):
        each._server.close()
        each._server.task_dispatcher.shutdown()


@pytest.mark.parametrize(("method", "path"), [("GET", "/"), ("GET", "/static/common.js"), ("POST", "/jobs/open")])
def test_the_token_the_host_and_the_origin_must_all_be_right(server, method, path):
    address, port = server[0], urlsplit(server[0]).port

    def status(**changes):
        return request(address, path, method, "{}" if method == "POST" else None, **changes)[0]

    assert status() == status(Origin=f"http://127.0.0.1:{port}") == status(Host=f"localhost:{port}") == 200
    wrong = [{"token": each} for each in ("", "token=", "token=%C3%A9", urlsplit(address).query[:-1])]
    wrong += [{"Host": each} for each in (f"example.test:{port}", f"127.0.0.1.example.test:{port}", "127.0.0.1:1", "")]
    wrong += [{"Origin": each} for each in ("http://example.test", "null", "http://127.0.0.1:1")]
    assert [status(**each) for each in wrong] == [403] * len(wrong)


def test_the_page_may_load_nothing_from_elsewhere(server):
    _, text, headers = request(server[0])
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert (headers["Cache-Control"], "//" in text) == ("no-store", False)


@pytest.mark.parametrize("name", ["../app.py", "..%2f..%2freports%2fwriters%2fpage.css", "index.html", "..%5capp.py"])
def test_only_its_own_scripts_and_styles_are_served(server, name):
    assert request(server[0], f"/static/{name}")[0] == 404


@pytest.mark.slow
def test_no_request_reaches_a_file_of_the_users(server, page):
    address, folder = server
    (folder / "secret.toml").write_text("extends = 'top-flush'")
    (folder / "secret.csv").write_text("Hand,Pays\nPair,1")
    before = sorted(folder.rglob("*"))
    for name in ("secret.toml", str(folder / "secret.toml"), f"../{folder.name}/secret.toml"):
        assert "secret.toml: no such file" in job(address, "figures", text=f"extends = '{name}'")["error"]
        assert "unknown game" in job(address, "figures", built_in=name)["error"]
        assert "error" in job(address, "figures", name=name)
        with_a_logo = f"extends = 'three-card-poker'\nsheet.logo = '{name}'"
        assert "secret.toml: no such file" in job(address, "sheet", text=with_a_logo)["error"]
    for name in (str(folder / "secret.csv"), "../written.csv"):
        large = page.encoded({name: "\n" * 2_000_000})
        assert "error" in job(address, "verify", built_in="three-card-poker", submission=large)
    assert sorted(folder.rglob("*")) == before
    assert not (folder.parent / "written.csv").exists()


def test_uploads_have_the_command_lines_limits(server, page):
    address = server[0]
    assert "limit of 2 MB" in job(address, "open", files=page.encoded({"a.toml": "#" * 2_000_001}))["error"]
    assert "limit of 2 MB" in job(address, "figures", text="#" * 2_000_001)["error"]
    submission = page.encoded({"a.csv": "1" * 10_000_001})
    assert "limit of 10 MB" in job(address, "verify", built_in="top-flush", submission=submission)["error"]
    assert request(address, "/jobs/open", "POST", Content_Length=str(MAX_REQUEST_BYTES + 1))[0] == 413
    assert request(address, "/jobs/open", "POST", "[" * 100_000)[0] == 400


def test_a_port_that_is_taken_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert (run.status, "cannot listen on" in run.err, run.out) == (2, True, "")
    assert cli("serve", "--port", "70000").status == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_ctrl_c_closes_it():
    command = [sys.executable, "-m", "feltmath", "serve", "--no-browser"]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  (a background job inherits it ignored)
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=restore
    ) as run:
        assert request(run.stdout.readline().strip())[0] == 200
        run.send_signal(signal.SIGINT)
        assert (run.wait(30), "Traceback" in run.stderr.read()) == (0, False)
