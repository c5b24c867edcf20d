import stat
import subprocess
from pathlib import Path

import pytest

TLS = ["--tls-cert", "secrets/server.crt", "--tls-key", "secrets/server.key"]


def test_the_server_option_comes_before_the_environment(phasor, worker, monkeypatch):
    monkeypatch.setenv("PHASOR_SERVER", "unix:nobody.sock")
    assert "nobody.sock" in phasor.error("info")
    assert "backend:" in phasor.text(f"--server {worker} info")
    assert "backend:" in phasor.text(f"info --server {worker}")


def test_timing_goes_to_standard_error(phasor):
    run = phasor.run("--timing eval x+1 x=1,2")
    assert run.stdout == "[2, 3]\n"
    assert "compute" in run.stderr


@pytest.mark.parametrize("program", ["phasor", "phasord"])
def test_no_library_is_loaded_from_the_working_folder(programs, program, tmp_path):
    (tmp_path / "libc.so.6").write_text("Not a library.")
    run = subprocess.run([programs / program, "--version"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stderr


def test_credentials_are_private_and_never_replaced(phasor):
    advice = phasor.text("credentials")
    files = {file: file.read_text() for file in Path("secrets").iterdir()}
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert stat.S_IMODE(Path("secrets").stat().st_mode) == 0o700
    assert files[Path("secrets/token")].strip() not in advice

    assert "exists" in phasor.error("credentials")
    assert {file: file.read_text() for file in Path("secrets").iterdir()} == files


@pytest.mark.parametrize("options", ["--host gpu:50051", "--host a,", "--days 0"])
def test_credentials_refuse_a_bad_option(phasor, options):
    assert options.split()[0] in phasor.error("credentials", options)


def test_new_credentials_admit_the_holder_of_the_token(phasor, start_worker, monkeypatch):
    phasor.text("credentials --host gpu.example")
    phasor.text("credentials other")
    token = Path("secrets/token").read_text().strip()
    Path("notepad").write_text(token + "\n", "utf-8-sig", newline="\r\n")
    with start_worker(*TLS, "--token-file", "secrets/token") as address:
        monkeypatch.setenv("PHASOR_SERVER", address)
        monkeypatch.setenv("PHASOR_TLS_CA", "secrets/ca.crt")
        phasor.text("info --token-file secrets/token --tls-server-name gpu.example")
        phasor.text("info --token-file notepad")
        assert "token" in phasor.error("info")
        assert "token" in phasor.error("info --token-file other/token")

        monkeypatch.setenv("PHASOR_TOKEN", token)
        phasor.text("info")
        assert "certificate" in phasor.error("info --tls-ca other/ca.crt")
        assert "certificate" in phasor.error("info --tls-server-name another.example")


def test_new_credentials_serve_for_mutual_tls(phasor, start_worker):
    phasor.text("credentials")
    phasor.text("credentials other")
    with start_worker(*TLS, "--tls-client-ca", "secrets/ca.crt") as address:
        info = f"info --server {address} --tls-ca secrets/ca.crt"
        phasor.text(info, "--tls-cert secrets/client.crt --tls-key secrets/client.key")
        assert "certificate" in phasor.error(info)
        stranger = "--tls-cert other/client.crt --tls-key other/client.key"
        assert "certificate" in phasor.error(info, stranger)
