#!/usr/bin/env bash
# Usage, in the Dockerfile's build stages: install.sh CMAKE_OPTION...
#
# Builds phasord and phasor, and puts them in /opt/phasor with only the libraries that they load.
set -euo pipefail

libraries=/opt/libraries
cuda=/usr/local/cuda
export CCACHE_DIR=/ccache

cmake -S /src -B /build -G Ninja -DPHASOR_TESTS=OFF \
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DCMAKE_PREFIX_PATH=$libraries -DCMAKE_EXE_LINKER_FLAGS="-L$libraries/lib" \
  -DCMAKE_INSTALL_RPATH="\$ORIGIN/../lib" "$@"
cmake --build /build --parallel "$(nproc)" --target phasord phasor
cmake --install /build --component programs --prefix /opt/phasor --strip

mkdir /opt/phasor/lib
cd /opt/phasor/lib
LD_LIBRARY_PATH=$libraries/lib ldd /build/bin/phasord /build/bin/phasor |
  awk -v from="^$libraries/" '$3 ~ from && !seen[$1]++ { print $3 }' |
  xargs install --strip -m 644 -t .
if [[ $(ldd /build/bin/phasord) == *libcufft* ]]; then
  # The last two are loaded by the first two at run time.
  install -m 644 -t . $cuda/lib64/lib{cufft.so.??,nvrtc.so.??,nvJitLink.so.??} \
    $cuda/lib64/libnvrtc-builtins.so.??.?
fi
