import json
from dataclasses import dataclass

import pytest
from hypothesis import settings

from feltmath.cli import main
from feltmath.counting import classifier, counters, evaluator, own_rows
from feltmath.counting.counters import showdowns
from feltmath.recent import Recent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def own_counts(monkeypatch):
    """For a test that spoils the engine's counts: no other test sees them."""
    monkeypatch.setattr(counters, "_answered", Recent(16))
    monkeypatch.setattr(showdowns, "_showdowns", Recent(4))
    monkeypatch.setattr(classifier, "_classifier", classifier._classifier.__wrapped__)
    own_rows.classifier_for.cache_clear()
    yield
    own_rows.classifier_for.cache_clear()


@pytest.fixture
def engine_misses_flushes(own_counts, monkeypatch):
    right = evaluator._evaluator.__wrapped__

    def without_flushes(ranking, cards, ace_low, allowed):
        return right(ranking, cards, ace_low, allowed & ~(1 << ranking.number("flush")))

    monkeypatch.setattr(evaluator, "_evaluator", without_flushes)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="game.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
