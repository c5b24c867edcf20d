import ast
import subprocess
from pathlib import Path

import numpy as np
import pytest


class Cli:
    """Runs phasor. A string argument is split at its spaces, and an array is passed as a file."""

    def __init__(self, program):
        self.program = program
        self.saved = 0

    def save(self, array):
        self.saved += 1
        np.save(f"in{self.saved}.npy", array)
        return f"in{self.saved}.npy"

    def command(self, *arguments):
        words = [self.program]
        for argument in arguments:
            if isinstance(argument, np.ndarray):
                words.append(self.save(argument))
            else:
                words += argument.split() if isinstance(argument, str) else argument
        return words

    def run(self, *arguments):
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, timeout=60)

    def text(self, *arguments):
        run = self.run(*arguments)
        assert run.returncode == 0, run.stderr
        return run.stdout

    def printed(self, *arguments):
        return np.array(ast.literal_eval(self.text(*arguments)))

    def result(self, *arguments):
        assert self.text(*arguments, "-o out.npy") == ""
        return np.load("out.npy")

    def error(self, *arguments):
        """Returns the message of a failure that was orderly and left no file behind."""
        words = self.command(*arguments)[1:]
        before = set(Path().iterdir())
        run = self.run(words)
        assert run.returncode in (1, 2)
        assert run.stdout == ""
        assert run.stderr.startswith("phasor: ")
        assert set(Path().iterdir()) == before
        return run.stderr


@pytest.fixture
def phasor(programs, worker, tmp_path, monkeypatch):
    """The CLI, in an empty folder, with the shared worker as its default."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PHASOR_SERVER", worker)
    return Cli(programs / "phasor")


@pytest.fixture
def noise():
    """Makes seeded complex arrays of a given shape."""
    random = np.random.default_rng(7)
    return lambda *shape: random.normal(size=shape) + 1j * random.normal(size=shape)
