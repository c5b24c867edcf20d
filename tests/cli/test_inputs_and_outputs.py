import signal
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-1,+2, 9007199254740993", [-1, 2, 9007199254740993]),
        ("[1, -2.5e-3, inf, nan]", [1, -2.5e-3, np.inf, np.nan]),
        ("1, -j, 2i, (1e-3-2E+2j), 3 + 4j", [1, -1j, 2j, 1e-3 - 200j, 3 + 4j]),
        ("true, False", [True, False]),
        ("true, 2", [1, 2]),
        ("[[1, 2, 3]]", [[1, 2, 3]]),
        ("[1,2],[3,4]", [[1, 2], [3, 4]]),
    ],
)
def test_lists_are_read_as_python_reads_them(phasor, text, expected):
    assert_array_equal(phasor.result("eval x", [f"x={text}"]), np.array(expected), strict=True)


def test_a_printed_result_reads_back_exactly(phasor, noise):
    z = noise(2, 3, 2)
    printed = phasor.text(f"eval z z={phasor.save(z)}")
    assert_array_equal(phasor.result("eval z", [f"z={printed}"]), z)


@pytest.mark.parametrize("x", [np.array([-0.0, 0, 1]), np.array([complex(-0.0, -0.0), 0])])
def test_a_printed_zero_keeps_its_sign(phasor, x):
    printed = phasor.text(f"eval x x={phasor.save(x)}")
    assert phasor.result("eval x", [f"x={printed}"]).tobytes() == x.tobytes()


def test_any_layout_of_a_file_gives_the_same_result(phasor):
    x = np.asfortranarray(np.arange(12).reshape(3, 4).astype(">i2"))
    assert_allclose(phasor.result("fft", x), np.fft.fft(x), atol=1e-13)


def test_an_array_larger_than_a_message_makes_the_round_trip(phasor):
    x = np.arange(20_000_000, dtype=np.float32)
    assert_array_equal(phasor.result(f"eval -x x={phasor.save(x)}"), -x)


def test_pipes_carry_arrays(phasor, noise):
    x = noise(5)
    source = Path(phasor.save(x)).read_bytes()
    command = phasor.command("fft /dev/stdin -o /dev/stdout")
    Path("out.npy").write_bytes(subprocess.check_output(command, input=source))
    assert_allclose(np.load("out.npy"), np.fft.fft(x))


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "-"])
@pytest.mark.parametrize("make_file", [tempfile.TemporaryFile, tempfile.NamedTemporaryFile])
@pytest.mark.parametrize("mode", ["w+b", "a+b"])
def test_standard_output_may_be_a_file(phasor, name, make_file, mode):
    with make_file(mode, buffering=0, dir=".") as log:
        log.write(b"before")
        subprocess.run(phasor.command("eval x x=1,2 -o", name), stdout=log, check=True)
        log.write(b"after")
        log.seek(0)
        assert log.read(6) == b"before"
        assert_array_equal(np.load(log), [1, 2])
        assert log.read() == b"after"


def test_a_png_is_a_picture_with_a_choice_of_scale(phasor, noise):
    x = noise(8, 6)
    phasor.text("fft -o linear.png", x)
    phasor.text("fft -o log.PNG --log", x)
    linear, log = Path("linear.png").read_bytes(), Path("log.PNG").read_bytes()
    assert linear[:4] == log[:4] == b"\x89PNG"
    assert linear != log


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give a command"),
        ("ftt", "ftt"),
        ("fft", "give 1 input"),
        ("fft missing.npy", "missing.npy: cannot read"),
        ("fft --values 1,,2", 'item 2 is ""'),
        ("fft --values 1,2x", 'item 2 is "2x"'),
        ("fft --values 1+2+3j", "item 1"),
        ("fft --values [[1,2],[3]]", "rows differ"),
        ("fft --values [1,[2]]", "rows differ"),
        ("fft --values [1,2", "closing bracket"),
        ("fft --values " + "[" * 99, "nested too deeply"),
        ("fft --values 1 --axes 0.5", '--axes is "0.5"'),
        ("fft --values 1 --axes 4294967296", "whole number"),
        ("fft --values 1 --axes 0 --axes 0", "--axes"),
        ("fft --values 1 --norm unit", "backward|ortho|forward"),
        ("fft --values 1 --timeout nan", "above 0"),
        ("fft --values 1 -o out.txt", "name a .npy file"),
        ("fft --values 1 -o nowhere/out.npy", "nowhere/out.npy: cannot write"),
        ("fft --values 1 --log", "--log is for pictures"),
        ("fft --values 1 --length 5000", "[5000], is too large to print"),
        ("pair --values 1 --values 2 -o a.npy", "2, not 1"),
        ("pair --values 1 --values 2 -o a.npy ./a.npy", "twice"),
        ("chrestenson --values 1,2,3,4 --radix 3 -o out.npy", "power"),
        ("propagator --shape 2,2 --sampling 1,1 --wavelength 1", "--distance"),
        ("propagator --shape 2,2 --sampling 1,1 --wavelength 633nm --distance 1", "plain number"),
        ("eval x x=1 x=2", "give it once"),
        ("eval x in.npy", "NAME=VALUE"),
        ("matrix2 trace --values 1 -o a.npy -o b.npy", "1, not 2"),
        ("matrix2 square --values 1", "product|sandwich"),
    ],
)
def test_a_mistake_is_named(phasor, arguments, message):
    assert message in phasor.error(arguments)


def test_a_failure_leaves_an_earlier_output_as_it_was(phasor, noise):
    cut = Path(phasor.save(noise(9)))
    cut.write_bytes(cut.read_bytes()[:-1])
    Path("out.npy").write_text("earlier")
    assert cut.name in phasor.error(f"fft {cut} -o out.npy")
    assert Path("out.npy").read_text() == "earlier"


def test_no_output_appears_if_a_later_one_fails(phasor):
    assert "/dev/full" in phasor.error("pair --values 1,2 --values 3,4 -o a.npy /dev/full")


def test_a_dangling_link_and_its_target_are_one_output(phasor):
    Path("link.npy").symlink_to("a.npy")
    assert "twice" in phasor.error("pair --values 1 --values 2 -o link.npy a.npy")


def test_a_broken_pipe_leaves_no_draft(phasor):
    x = np.ones(100_000)
    command = phasor.command("pair", x, x, "-o a.npy /dev/stdout")
    inputs = set(Path().iterdir())
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.read(100_000)
        process.stdout.close()
    assert process.returncode == -signal.SIGPIPE
    assert set(Path().iterdir()) == inputs


@pytest.mark.parametrize(
    "arguments",
    [
        "-o fa.npy -o fb.npy a.npy b.npy",
        "-o fa.npy a.npy --output fb.npy b.npy",
        "-o fa.npy fb.npy a.npy b.npy",
        "-ofa.npy -ofb.npy a.npy b.npy",
    ],
)
def test_outputs_may_come_before_inputs(phasor, arguments):
    np.save("a.npy", [1.0])
    np.save("b.npy", [2.0])
    phasor.text("pair", arguments)
    assert [np.load(f"{name}.npy")[0] for name in ("fa", "fb")] == [1, 2]
