"""The examples, and the manual's Python snippets."""

import re
from pathlib import Path

import matplotlib.image
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "client/python/examples"


def snippets(page):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    return "".join(re.findall("```python\n(.*?)```", text, re.DOTALL))


def test_the_snippets_run(run_python):
    assert "[ 1.+0.j" in run_python("-c", snippets("python")).stdout


def test_sbox(run_python):
    assert run_python(EXAMPLES / "sbox.py").stdout == "nonlinearity 112, absolute indicator 32\n"


def test_stem(run_python, tmp_path):
    assert "100%" in run_python(EXAMPLES / "stem.py").stdout
    assert matplotlib.image.imread(tmp_path / "stem.png").shape[:2] == (400, 900)


@pytest.fixture
def stubs(run_python, tmp_path):
    """A folder of generated stubs, to import in place of the package."""
    protos = (ROOT / "proto/phasor/v1").glob("*.proto")
    run_python(
        "-m",
        "grpc_tools.protoc",
        f"-I{ROOT}/proto",
        "--python_out=.",
        "--grpc_python_out=.",
        *protos,
    )
    return tmp_path


def test_stock_grpc(run_python, stubs):
    printed = run_python(EXAMPLES / "stock_grpc.py", path=stubs).stdout
    assert [complex(word) for word in printed.strip("[]\n").split()] == [1, -1j, -1, 1j]


def test_the_protocol_snippets_run(run_python, stubs, worker):
    run_python("-c", snippets("protocol").replace("127.0.0.1:50051", worker), path=stubs)
