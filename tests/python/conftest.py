import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import phasor
import pytest

PACKAGE_FOLDER = Path(phasor.__file__).parents[1]


@pytest.fixture(scope="session")
def client(worker):
    with phasor.connect(worker) as client:
        yield client


@pytest.fixture
def rng():
    return np.random.default_rng(1)


@pytest.fixture
def z(rng):
    return rng.normal(size=(3, 6, 10)) + 1j * rng.normal(size=(3, 6, 10))


@pytest.fixture
def long_scan():
    """The keywords of a multislice that takes minutes on a CPU and seconds on a GPU."""
    return {
        "potential": np.zeros((1, 128, 128), np.float32),
        "slices": [0] * 100,
        "sampling": 0.1,
        "thickness": 1,
        "energy": 1e5,
        "wave": np.ones((128, 128), np.complex64),
        "positions": np.zeros((200_000, 2)),
        "detectors": np.ones((1, 128, 128), np.float32),
    }


@pytest.fixture
def run_python(worker, tmp_path):
    """Runs Python in an empty folder, with the package and a worker at hand."""

    def run(*arguments, path=PACKAGE_FOLDER, timeout=600):
        environment = os.environ | {"PHASOR_SERVER": worker, "PYTHONPATH": str(path)}
        done = subprocess.run(
            [sys.executable, *arguments],
            env=environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
        return done

    return run
