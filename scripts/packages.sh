# shellcheck shell=bash disable=SC2034
# Every package that the scripts need, as Debian 12 and Ubuntu 24.04 name it.

build_packages=(
  ca-certificates cmake g++ ninja-build pkg-config
  libgrpc++-dev libprotobuf-dev protobuf-compiler protobuf-compiler-grpc
  libcli11-dev libfftw3-dev libpng-dev libspdlog-dev libssl-dev libtbb-dev nlohmann-json3-dev
  prometheus-cpp-dev civetweb libcivetweb-dev libcurl4-openssl-dev zlib1g-dev
  libbenchmark-dev libgmock-dev libgtest-dev
)
test_packages=(git python3-dev python3-venv)
lint_packages=(clang-format clang-tidy git python3-venv shellcheck)
packaging_packages=(dpkg-dev file git)
