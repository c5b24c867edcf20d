"""The manual's shell snippets run, and print each line that a `# →` comment shows."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def read(page):
    return (DOCS / f"{page}.md").read_text("utf-8")


@pytest.fixture
def run_page(phasor, programs, worker, monkeypatch):
    """Runs a page's snippets as one script, in an empty folder, and returns what it printed."""
    for folder in (programs, Path(sys.executable).parent):
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    Path("build").mkdir()
    Path("build/bin").symlink_to(programs)

    def run(page):
        snippets = re.findall(r"```sh\n(.*?)```", read(page), re.DOTALL)
        assert snippets
        stop_workers = "trap 'jobs -p | xargs -r kill' EXIT\n"
        script = stop_workers + "".join(snippets).replace("127.0.0.1:50051", worker)
        return subprocess.check_output(["bash", "-exc", script], text=True, timeout=300)

    return run


@pytest.mark.parametrize("page", ["cli", "operations", "programs", "waves", "worker"])
def test_the_snippets_run(run_page, page):
    printed = iter(run_page(page).splitlines())
    for line in re.findall("# → (.*)", read(page)):
        assert line in printed


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl(run_page):
    printed = run_page("protocol")
    reply = json.loads(printed[printed.index("\n{") :])
    assert reply["outputs"][0]["numbers"] == {"real": [0.5, 0, -0.5, 0], "imag": [0, -0.5, 0, 0.5]}


def test_the_worker_page_lists_every_flag(programs):
    usage = subprocess.check_output([programs / "phasord", "--help"], text=True)
    flag = "--[a-z][a-z-]+"
    assert set(re.findall(flag, read("worker"))) - {"--server"} == set(re.findall(flag, usage))


@pytest.mark.skipif(not (DOCS.parent / ".git").exists(), reason="this is not a git checkout")
def test_git_ignores_the_keys_and_environments_that_the_manual_makes():
    text = read("deployment") + read("python")
    for folder in re.findall(r"^(?:phasor credentials|python3 -m venv) (\S+)", text, re.MULTILINE):
        subprocess.run(["git", "check-ignore", f"{folder}/file"], cwd=DOCS.parent, check=True)
