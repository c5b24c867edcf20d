"""Private workers for the tests that are written in Python."""

import contextlib
import os
import re
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def programs():
    """The folder that holds phasord and phasor."""
    return Path(os.environ.get("PHASOR_BIN", Path(__file__).parent.parent / "build/bin")).resolve()


@pytest.fixture(scope="session", autouse=True)
def _ignore_the_users_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if re.match("PHASORD_(?!BACKEND)|PHASOR_(SERVER|TLS|TOKEN|INSECURE)", name):
                patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def start_worker(programs):
    """A context manager that runs a worker with the given flags, and yields its address."""

    @contextlib.contextmanager
    def start(*flags):
        command = [
            programs / "phasord",
            "--listen",
            "127.0.0.1:0",
            "--metrics-listen",
            "off",
            *flags,
        ]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                ready = re.match(r"phasord listening on (\S+)", process.stdout.readline())
                assert ready, "the worker did not start"
                yield ready[1]
            finally:
                process.terminate()

    return start


@pytest.fixture(scope="session")
def worker(start_worker):
    """The address of a worker that all tests share."""
    with start_worker() as address:
        yield address
