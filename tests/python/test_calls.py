"""Programs, futures, interruptions and errors."""

import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import phasor
import pytest
from numpy.testing import assert_allclose


def test_a_program_runs_again_with_new_inputs(client, z):
    program = phasor.Program()
    power = program.evaluate("abs(f)**2 * w", f=program.fft(program.input("x")), w=np.arange(10))
    top = program.top_k(power, 1)
    for x in z, z[0]:
        expected = np.abs(np.fft.fft(x)) ** 2 * np.arange(10)
        assert_allclose(client.run(program, power, {"x": x}), expected)
        values, indices = client.run(program, [top, top["indices"]], {"x": x})
        assert_allclose(values[..., 0], expected.max(-1))
        assert_allclose(indices[..., 0], expected.argmax(-1))


def test_a_program_from_json(client, z):
    program = phasor.Program.from_json('{"steps": [{"name": "f", "inputs": ["x"], "fft": {}}]}')
    (spectrum,) = client.run(program, inputs={"x": z})
    assert_allclose(spectrum, np.fft.fft(z))


def test_misused_values_are_explained(client, z):
    program = phasor.Program()
    value = program.constant(z)
    with pytest.raises(TypeError, match="belongs to a Program"):
        client.fft(value)
    with pytest.raises(TypeError, match="cannot be unpacked"):
        _, _ = program.top_k(value, 1)
    with pytest.raises(ValueError, match="rank is not known"):
        program.fftn(value)
    with pytest.raises(TypeError, match="does not take timeout"):
        program.fft(value, timeout=1)


def test_futures_copy_their_inputs_and_fail_alone(client):
    x = np.zeros(8)
    futures = []
    for x[0] in range(50):
        futures.append(client.start.fft(x))
    bad = client.start.fft(x, axis=3)
    assert [future.result()[5] for future in futures] == list(range(50))
    assert futures[0].timing().batch_size >= 1
    with pytest.raises(phasor.InvalidArgumentError):
        bad.result()


def test_a_future_can_keep_its_result(client, z):
    assert_allclose(client.start.keep.fft(z).result().download(), np.fft.fft(z))


def test_a_future_outlasts_a_wait_but_not_a_cancel(client, long_scan):
    future = client.start.multislice(**long_scan)
    with pytest.raises(TimeoutError):
        future.result(0.01)
    assert not future.done()
    future.cancel()
    with pytest.raises(phasor.CancelledError):
        future.result()


def test_threads_share_a_client(client):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: client.fft([i, 0])[1], range(100))) == list(range(100))


@pytest.fixture(params=["blocking", "future"])
def multislice(request, client):
    if request.param == "blocking":
        return client.multislice
    return lambda **keywords: client.start.multislice(**keywords).result()


def test_ctrl_c_cancels(multislice, long_scan):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    # The timer's thread runs only if the waiting call has released the GIL.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        multislice(**long_scan)


def test_progress_is_reported_and_what_it_raises_ends_the_call(multislice, long_scan):
    def stop(fraction):
        if 0 < fraction < 1:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        multislice(**long_scan, progress=stop)


def test_timeout(multislice, long_scan):
    with pytest.raises(phasor.DeadlineExceededError):
        multislice(**long_scan, timeout=0.05)


def test_errors_are_fitting_exceptions(client, tmp_path):
    with pytest.raises(ConnectionError):
        phasor.connect(f"unix:{tmp_path}/nobody")
    with pytest.raises(MemoryError) as caught:
        client.propagator((2**18, 2**18), sampling=1, wavelength=1, distance=1)
    assert pickle.loads(pickle.dumps(caught.value)).code == "RESOURCE_EXHAUSTED"


def test_credentials(start_worker, tmp_path):
    token_file = tmp_path / "token"
    token_file.write_text("0123456789abcdef0123456789abcdef\n")
    with start_worker("--token-file", token_file) as address:
        with pytest.raises(PermissionError):
            phasor.connect(address, token="wrong")
        assert phasor.connect(address, token_file=token_file).info().version == phasor.__version__


def test_a_closed_client_says_so(worker, monkeypatch):
    monkeypatch.setenv("PHASOR_SERVER", worker)
    with phasor.connect() as client:
        start = client.start
    with pytest.raises(phasor.Error, match="closed"):
        start.fft([1])


def test_a_forked_child_gets_an_error_and_not_a_hang(worker, run_python):
    script = f"""
import multiprocessing, phasor
client = phasor.connect({worker!r})
future = client.start.fft([1])
for target in lambda: client.fft([1]), lambda: phasor.connect({worker!r}), future.result:
    child = multiprocessing.get_context("fork").Process(target=target)
    child.start()
    child.join()
"""
    assert run_python("-c", script).stderr.count("'spawn'") == 3


@pytest.mark.parametrize("leave", ["pass", "client.close()", "scan.cancel()"])
def test_a_forked_child_abandons_what_it_inherits(run_python, long_scan, tmp_path, leave):
    (tmp_path / "scan").write_bytes(pickle.dumps(long_scan))
    script = f"""
import os, pickle, signal, sys, phasor
client = phasor.connect()
resident, shared = client.upload([1, 2]), client.shared(2, float)
done = client.start.fft(resident)
done.result()
scan = client.start.multislice(**pickle.load(open("scan", "rb")))
if os.fork() == 0:
    signal.alarm(10)
    {leave}
    sys.exit()
assert os.wait()[1] == 0
assert not scan.done()
print(client.evaluate("r + s", r=resident, s=shared))
"""
    assert run_python("-c", script).stdout == "[1. 2.]\n"


@pytest.mark.parametrize(
    "call",
    [
        "client.fft2(x)",
        "client.start.fft2(x).result()",
        "client.multislice(x[None], sampling=1, thickness=1, energy=1e5, progress=nap)",
        "client.fft2(x, axes=(nap(0) or axis for axis in (0, 1)))",
        "with contextlib.suppress(TypeError): phasor.connect(retry_for=SlowToShow())",
    ],
)
def test_python_exits_while_a_daemon_thread_is_in_a_call(run_python, call):
    script = f"""
import contextlib, sys, threading, time, numpy as np, phasor
client, x, called = phasor.connect(), np.ones((256, 256)), threading.Event()
def nap(_):
    called.set()
    time.sleep(0.01)
class SlowToShow:
    def __repr__(self):
        return str(nap(0))
def work():
    while True:
        {call}
        called.set()
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
sys.modules["slow"] = SlowExit()
threading.Thread(target=work, daemon=True).start()
called.wait()
"""
    assert run_python("-c", script).stderr == ""
