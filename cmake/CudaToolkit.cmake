# For a project that asks for 3.25, Debian 12's CMake marks nvToolsExt as deprecated, and fails
# because CUDA 13 no longer has it.
set(minimum_version ${CMAKE_MINIMUM_REQUIRED_VERSION})
set(CMAKE_MINIMUM_REQUIRED_VERSION 3.24)
find_package(CUDAToolkit 13 QUIET)
set(CMAKE_MINIMUM_REQUIRED_VERSION ${minimum_version})
