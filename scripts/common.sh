# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/packages.sh

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

# install_packages PACKAGE... installs those that are missing, and names them first.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. Assuming that you have the likes of: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing with apt-get: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; install those packages as root"
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists that could be read."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Prints how many compilers may run at once: one a core, and one for each 2 GiB of memory.
job_count() {
  awk -v cores="$(nproc)" '/^MemTotal/ { n = int($2 / 2^21) + 1; print n < cores ? n : cores }' \
    /proc/meminfo
}

# build [TARGET...] builds those targets, or all, in ./build, with each folder as one unit.
build() {
  local options=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
  if [[ ! -f build/CMakeCache.txt ]]; then
    options+=(-G Ninja)
    if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  fi
  cmake -S . -B build --log-level=WARNING "${options[@]}"
  cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" --target "${@:-all}"
}

# use_python REQUIREMENTS installs them in build/venv, and puts that first on the PATH.
use_python() {
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  PATH=$PWD/build/venv/bin:$PATH
  pip install --quiet --disable-pip-version-check --requirement "$1"
}

# start_worker PHASORD [FLAG...] runs a worker on a private socket until the script ends. Sets
# PHASOR_SERVER to its address, and `scratch` to a folder that goes with it.
start_worker() {
  scratch=$(mktemp -d)
  export PHASOR_SERVER=unix:$scratch/socket
  mkfifo "$scratch/ready"
  "$@" --listen "$PHASOR_SERVER" >"$scratch/ready" 2>"$scratch/log" &
  worker=$!
  trap 'kill "$worker" 2>/dev/null && wait "$worker"; rm -rf "$scratch"' EXIT
  local greeting
  exec 3<"$scratch/ready"
  read -r -u 3 greeting || fail "the worker did not start: $(cat "$scratch/log")"
  echo "$greeting"
}
