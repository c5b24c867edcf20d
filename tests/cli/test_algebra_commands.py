import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_eval_takes_files_and_weakly_typed_numbers(phasor):
    r = np.linspace(1, 2, 5, dtype=np.float32)
    result = phasor.result(f"eval a*exp(1j*k*r)/r r={phasor.save(r)} k=-2.5 a=1-2j")
    assert_allclose(result, (1 - 2j) * np.exp(-2.5j * r) / r, atol=1e-5, strict=True)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [("-o*2", [2, -4]), ("-1 + o", [-2, 1]), ("-(o + 1)", [0, -3])],
)
def test_a_formula_may_begin_with_a_minus(phasor, formula, expected):
    assert_array_equal(phasor.printed("eval", [formula], "o=-1,2"), expected)


def test_a_name_takes_values_like_any_input(phasor):
    assert_array_equal(
        phasor.printed("eval x+y x=--values -1,2 y=[[10],[20]]"), [[9, 12], [19, 22]]
    )


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


@pytest.mark.parametrize(
    ("operation", "count", "oracle"),
    [
        ("product", 2, np.matmul),
        ("product --adjoint-a", 2, lambda a, b: adjoint(a) @ b),
        ("product --adjoint-b", 2, lambda a, b: a @ adjoint(b)),
        ("sandwich", 3, lambda a, b, c: a @ b @ adjoint(c)),
        ("determinant", 1, np.linalg.det),
        ("trace", 1, np.linalg.trace),
        ("inverse", 1, np.linalg.inv),
        ("chain --axis 0", 1, lambda a: a[0] @ a[1] @ a[2]),
    ],
)
def test_matrix2_follows_numpy(phasor, noise, operation, count, oracle):
    inputs = [noise(3, 4, 2, 2) for _ in range(count)]
    assert_allclose(phasor.result("matrix2", operation, *inputs), oracle(*inputs), atol=1e-12)


def test_matrix2_applies_a_matrix_to_a_vector(phasor):
    assert_array_equal(
        phasor.printed("matrix2 apply --values [[1,2],[3,4]] --values 1,-1"), [-1, -1]
    )


def test_a_singular_matrix_is_flagged(phasor):
    run = phasor.run("matrix2 inverse", np.array([np.eye(2), np.ones((2, 2))]), "-o a.npy -o s.npy")
    assert run.returncode == 0
    assert "1 of 2 matrices are singular" in run.stderr
    assert_array_equal(np.load("a.npy")[0], np.eye(2))
    assert_array_equal(np.load("s.npy"), [False, True])


PROGRAM = {
    "steps": [
        {"name": "spectrum", "inputs": ["x"], "fft": {}},
        {"name": "power", "evaluate": {"formula": "gain * abs(spectrum)**2"}},
    ],
    "outputs": ["power", "spectrum"],
}


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_run_writes_each_output_of_a_program(phasor, noise, encoding, newline):
    Path("p.json").write_text(json.dumps(PROGRAM, indent=2), encoding, newline=newline)
    x = noise(6)
    phasor.text(f"run p.json -o power.npy x={phasor.save(x)} gain=2 -o spectrum.npy")
    assert_allclose(np.load("power.npy"), 2 * abs(np.fft.fft(x)) ** 2)
    assert_allclose(np.load("spectrum.npy"), np.fft.fft(x))


def test_run_names_its_outputs(phasor):
    Path("p.json").write_text(json.dumps(PROGRAM))
    assert phasor.text("run p.json x=1,2 gain=1").startswith("power:\n[9, 1]\nspectrum:\n")
    assert "[power, spectrum]" in phasor.error("run p.json x=1,2 gain=1 -o one.npy")


def test_a_broken_program_is_named(phasor):
    Path("p.json").write_text('{"steps": [{"ftt": {}}]}')
    message = phasor.error("run p.json")
    assert "p.json" in message
    assert "ftt" in message
