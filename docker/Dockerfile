# From the project's root:
#   docker build -f docker/Dockerfile --target cuda -t phasor:cuda .
#   docker build -f docker/Dockerfile --target cpu -t phasor:cpu .

ARG CONDA_BASE=docker.io/mambaorg/micromamba:2.8.1
ARG CPU_BASE=docker.io/library/debian:12-slim
ARG CUDA_BUILD_BASE=docker.io/nvidia/cuda:13.0.2-devel-ubuntu24.04
# NVIDIA's smallest runtime image. cuFFT and NVRTC are copied in, and no other CUDA library.
ARG CUDA_BASE=docker.io/nvidia/cuda:13.0.2-base-ubuntu24.04

# The distributions' gRPC predates several security fixes, so the libraries are conda-forge's.
FROM ${CONDA_BASE} AS libraries
USER root
RUN micromamba create --yes --quiet --prefix /opt/libraries --channel conda-forge --always-copy \
      libgrpc=1.83 cli11 fftw libpng nlohmann_json prometheus-cpp spdlog tbb-devel zlib \
 && micromamba clean --all --force-pkgs-dirs --yes --quiet

FROM ${CPU_BASE} AS cpu-build
RUN apt-get update && apt-get install -y --no-install-recommends ccache cmake g++ ninja-build pkgconf
COPY --from=libraries /opt/libraries /opt/libraries
COPY . /src
RUN --mount=type=cache,target=/ccache /src/docker/install.sh -DPHASOR_CUDA=OFF

FROM ${CUDA_BUILD_BASE} AS cuda-build
RUN apt-get update && apt-get install -y --no-install-recommends ccache cmake g++ ninja-build pkgconf
COPY --from=libraries /opt/libraries /opt/libraries
COPY . /src
RUN --mount=type=cache,target=/ccache /src/docker/install.sh -DPHASOR_CUDA=ON -DPHASOR_CPU=OFF

FROM ${CPU_BASE} AS cpu
COPY --from=cpu-build /opt/phasor /opt/phasor
ENV PATH=/opt/phasor/bin:$PATH \
    PHASORD_BACKEND=cpu \
    PHASORD_LISTEN=0.0.0.0:50051 \
    PHASORD_HEALTH_LISTEN=127.0.0.1:50052
USER 10001:10001
EXPOSE 50051
HEALTHCHECK --interval=10s --start-period=30s CMD ["phasord", "--check-health"]
ENTRYPOINT ["phasord"]

FROM ${CUDA_BASE} AS cuda
COPY --from=cuda-build /opt/phasor /opt/phasor
ENV PATH=/opt/phasor/bin:$PATH \
    PHASORD_BACKEND=cuda \
    PHASORD_LISTEN=0.0.0.0:50051 \
    PHASORD_HEALTH_LISTEN=127.0.0.1:50052
USER 10001:10001
EXPOSE 50051
HEALTHCHECK --interval=10s --start-period=30s CMD ["phasord", "--check-health"]
ENTRYPOINT ["phasord"]
