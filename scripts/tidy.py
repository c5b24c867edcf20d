"""Runs clang-tidy on source files, taking those of one folder and target as one unit.

Nearly all of clang-tidy's time goes into the headers of gRPC, Abseil and the standard library,
so this is many times quicker than a run for each file. Headers are checked where included.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


@dataclass(frozen=True)
class Unit:
    """What the files that are checked together have in common."""

    folder: Path
    target: str
    flags: tuple[str, ...]


def compiled_files(file: Path) -> list[Path]:
    """Returns the file, or those that it includes if it is one of CMake's unity files."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in re.findall(r'#include "(.+)"', file.read_text())]


def find_units(sources: set[Path]) -> dict[Unit, list[Path]]:
    """Groups those of the sources that the build compiles."""
    units = defaultdict(list)
    remaining = set(sources)
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        target = re.findall(r"CMakeFiles/([^/]+)\.dir", words[words.index("-o") + 1])[0]
        # The rest of the flags tune g++'s code and warnings, and clang does not know them all.
        flags = tuple(
            word
            for before, word in zip(words, words[1:], strict=False)
            if re.match(r"-(D|I|isystem|std=|m|fopenmp)", word) or before == "-isystem"
        )
        for file in compiled_files(Path(entry["file"])):
            if file.resolve() in remaining:
                remaining.remove(file.resolve())
                units[Unit(file.resolve().parent, target, flags)].append(file)
    for file in sorted(remaining):
        print(f"clang-tidy: skipping {file.relative_to(ROOT)}, which this build does not compile")
    return units


def check(unit: Unit, files: list[Path]) -> bool:
    """Prints what clang-tidy finds in the files, and returns whether they are clean."""
    folder = unit.folder.relative_to(ROOT)
    source = BUILD / "tidy" / folder / f"{unit.target}.cc"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("".join(f'#include "{file}"  // NOLINT\n' for file in sorted(files)))
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", str(source)]
    run = subprocess.run([*command, "--", *unit.flags], capture_output=True, text=True, check=False)
    clean = run.returncode == 0
    report = "clean" if clean else f"failed\n{run.stdout or run.stderr}"
    print(f"clang-tidy: {folder} ({unit.target}): {report}", flush=True)
    return clean


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()
    units = find_units({source.resolve() for source in arguments.sources})
    largest_first = sorted(units.items(), key=lambda item: -len(item[1]))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(lambda item: check(*item), largest_first))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
