# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source scripts/packages.sh

# One compiler a core, and one for each 2 GiB of memory.
: "${CMAKE_BUILD_PARALLEL_LEVEL:=$(awk -v cores="$(nproc)" \
  '/^MemTotal/ { n = int($2 / 2^21) + 1; print n < cores ? n : cores }' /proc/meminfo)}"
export CMAKE_BUILD_PARALLEL_LEVEL

# A private folder, and a worker, that last as long as the script.
scratch=$(mktemp -d)
worker=
clean_up() {
  if [[ $worker ]] && kill "$worker" 2>/dev/null; then wait "$worker" || true; fi
  rm -rf "$scratch"
}
trap clean_up EXIT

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

# configure SOURCE FOLDER [CMAKE_OPTION...] sets up a build that compiles each target as one unit.
configure() {
  local options=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
  if [[ ! -f $2/CMakeCache.txt ]]; then
    options+=(-G Ninja)
    if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  fi
  cmake -S "$1" -B "$2" --log-level=WARNING "${options[@]}" "${@:3}"
}

# build TARGET... builds them in ./build.
build() {
  configure . build
  cmake --build build --target "$@"
}

# use_python REQUIREMENTS installs them in build/venv, and puts that first on the PATH.
use_python() {
  [[ -x build/venv/bin/pip ]] || python3 -m venv build/venv
  PATH=$PWD/build/venv/bin:$PATH
  pip install --quiet --disable-pip-version-check --requirement "$1"
}

# start_worker COMMAND... runs a worker in the background, waits until it is listening, and sets
# `worker_address`.
start_worker() {
  local greeting
  mkfifo "$scratch/ready"
  "$@" >"$scratch/ready" 2>"$scratch/log" &
  worker=$!
  exec 3<"$scratch/ready"
  read -r -u 3 greeting || fail "the worker did not start: $(cat "$scratch/log")"
  echo "$greeting"
  read -r _ _ _ worker_address _ <<<"$greeting"
}

# start_private_worker PHASORD runs it on a socket that only this script's clients know of.
start_private_worker() {
  unset "${!PHASOR_T@}" "${!PHASORD_T@}" # TLS and tokens that are meant for another worker.
  start_worker "$1" --listen "unix:$scratch/socket" --metrics-listen off
  export PHASOR_SERVER=$worker_address
}
