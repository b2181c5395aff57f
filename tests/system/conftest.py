"""Fixtures for the black-box tests. Each test has its own state folder, port and timing lock."""

import pytest
from harness import Daemon, Program
from service import Api


@pytest.fixture
def redtune(tmp_path):
    return Program(tmp_path / "home")


@pytest.fixture
def daemon(redtune):
    """A daemon on the default database of `redtune`."""
    with Daemon(redtune) as running:
        yield running


@pytest.fixture
def api(daemon):
    return Api(daemon)
