"""Times cases that nobody tuned for beside the libraries that a user would pick instead."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import peers
from cases import Case, Sweep


def to_json(case: Case) -> dict[str, object]:
    inputs = [
        {"name": name, "dtype": dtype, "shape": shape}
        for name, (dtype, shape) in case.inputs.items()
    ]
    return {"name": case.name, "call": case.call, "inputs": inputs}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 bench/sweep", description=__doc__)
    parser.add_argument("peers", choices=peers.LIBRARIES, help="gpu stands for CuPy and PyTorch")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=1 << 25, help="about this many elements a case")
    parser.add_argument("--longest", type=int, help="random FFT length; by default size / 16")
    parser.add_argument(
        "--for-interfaces",
        action="store_true",
        help="only write the cases, with their peers' times from host array to host array",
    )
    parser.add_argument(
        "--filter", default="", help="only cases that match this regular expression"
    )
    parser.add_argument("--bench", default="build/bin/phasor-bench")
    parser.add_argument("--out", type=Path, default=Path("build"), help="a folder for its files")
    options, for_bench = parser.parse_known_args()

    libraries = peers.LIBRARIES[options.peers]()
    backend = {"gpu": "cuda", "none": "auto"}.get(options.peers, "cpu")
    chosen = [
        case
        for case in Sweep(options.seed, options.size, options.longest).cases()
        if re.search(options.filter, case.name)
        and all(re.match(each.serves, case.name) for each in libraries)
    ]
    cases_file, peers_file = options.out / "sweep.json", options.out / "sweep-peers.txt"
    if options.for_interfaces:
        timed = [to_json(c) | {"peers": peers.ranked(libraries, c, from_host=True)} for c in chosen]
        cases_file.write_text(json.dumps(timed))
        return 0
    cases_file.write_text(json.dumps([to_json(case) for case in chosen]))
    peers_file.write_text("".join(peers.timed_row(libraries, case) + "\n" for case in chosen))
    files = [f"--cases={cases_file}", f"--peers={peers_file}"]
    sys.stdout.flush()
    return subprocess.call([options.bench, "kernels", f"--backend={backend}", *files, *for_bench])


if __name__ == "__main__":
    sys.exit(main())
