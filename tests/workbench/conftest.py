import json
import os
import subprocess
import sys
from base64 import b64decode, b64encode

import pytest
from werkzeug.test import Client

from feltmath.workbench.app import create_app


class Page:
    """Asks the workbench for jobs as its page does, with no server and no browser."""

    def __init__(self):
        self.client = Client(create_app("secret", 8123))
        self.draft = {}

    def line(self, job, **fields):
        response = self.client.post(f"/jobs/{job}?token=secret", "http://127.0.0.1:8123", json=self.draft | fields)
        return json.loads(response.text.splitlines()[-1])

    def answer(self, job, **fields):
        line = self.line(job, **fields)
        assert "answer" in line, line
        return line["answer"]

    def open(self, built_in=None, **files):
        self.draft = {}
        sent = self.encoded({name.replace("_", "."): data for name, data in files.items()})
        opened = self.answer("open", built_in=built_in, files=sent)
        self.draft = opened | {"first_text": opened["text"], "files": {n: sent[n] for n in opened["files_needed"]}}
        return self

    @staticmethod
    def encoded(files):
        return {
            name: b64encode(data if isinstance(data, bytes) else data.encode()).decode() for name, data in files.items()
        }

    @staticmethod
    def bytes_of(file):
        return b64decode(file["data"])


@pytest.fixture
def page():
    return Page()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Gives the address of a real `feltmath serve`, and the folder that is its home and its place for scratch files."""
    folder = tmp_path_factory.mktemp("server")
    command = [sys.executable, "-m", "feltmath", "serve", "--no-browser"]
    environment = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder, env=environment) as process:
        yield process.stdout.readline().strip(), folder
        process.terminate()
