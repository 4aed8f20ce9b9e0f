"""VEZIR names the program to test, and VEZIR_TEST_DATA the data that docs/testing.md describes."""

import logging
import os
from pathlib import Path

import chess.engine
import pytest


@pytest.fixture
def vezir():
    return os.environ.get("VEZIR", str(Path(__file__).parents[2] / "target/release/vezir"))


@pytest.fixture
def data():
    if "VEZIR_TEST_DATA" not in os.environ:
        pytest.skip("needs the data folder in VEZIR_TEST_DATA")
    return Path(os.environ["VEZIR_TEST_DATA"])


@pytest.fixture
def start_engine(vezir, caplog):
    """Fails the test if python-chess logs a warning, as it does for any odd line."""
    engines = []

    def start(**options):
        engines.append(chess.engine.SimpleEngine.popen_uci(vezir))
        engines[-1].configure(options)
        return engines[-1]

    yield start
    for engine in engines:
        engine.quit()
    assert [record.message for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []
