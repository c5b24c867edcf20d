import os
import re
import subprocess
from pathlib import Path

MANUAL = Path(__file__).parents[2] / "docs/cli.md"


def test_every_example_in_the_manual_runs(phasor, monkeypatch):
    examples = re.findall(r"```sh\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    assert examples
    monkeypatch.setenv("PATH", str(phasor.program.parent), prepend=os.pathsep)
    subprocess.run(["bash", "-exc", "".join(examples)], check=True)
