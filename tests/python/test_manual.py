"""The examples, and the snippets in docs/python.md."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import matplotlib.image
import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "client/python/examples"


def snippets(language):
    return re.findall(
        f"```{language}\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL
    )


def test_the_snippets_run(run_python):
    assert "[ 1.+0.j" in run_python("-c", "".join(snippets("python"))).stdout


def test_sbox(run_python):
    assert run_python(EXAMPLES / "sbox.py").stdout == "nonlinearity 112, absolute indicator 32\n"


def test_stem(run_python, tmp_path):
    assert "100%" in run_python(EXAMPLES / "stem.py").stdout
    assert matplotlib.image.imread(tmp_path / "stem.png").shape[:2] == (400, 900)


def test_stock_grpc(run_python, tmp_path):
    protos = (ROOT / "proto/phasor/v1").glob("*.proto")
    run_python(
        "-m",
        "grpc_tools.protoc",
        f"-I{ROOT}/proto",
        "--python_out=.",
        "--grpc_python_out=.",
        *protos,
    )
    printed = run_python(EXAMPLES / "stock_grpc.py", path=tmp_path).stdout
    assert [complex(word) for word in printed.strip("[]\n").split()] == [1, -1j, -1, 1j]


@pytest.mark.skipif(not shutil.which("grpcurl"), reason="grpcurl is not installed")
def test_grpcurl(worker):
    (command,) = (snippet for snippet in snippets("sh") if snippet.startswith("grpcurl"))
    reply = subprocess.check_output(["bash", "-c", command.replace("127.0.0.1:50051", worker)])
    numbers = json.loads(reply)["outputs"][0]["numbers"]
    assert numbers == {"real": [1, 0, -1, 0], "imag": [0, -1, 0, 1]}
