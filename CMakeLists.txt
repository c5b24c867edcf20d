cmake_minimum_required(VERSION 3.25)
project(phasor VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A gRPC service that lends a GPU to many programs for complex-valued work")

include(CMakeDependentOption)
include(GNUInstallDirs)
include(cmake/Targets.cmake)

find_package(CUDAToolkit 13 QUIET)
option(PHASOR_SERVER "Build the worker" ${PROJECT_IS_TOP_LEVEL})
option(PHASOR_CLI "Build the command-line client" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(PHASOR_CPU "Build the CPU back end (FFTW)" ON PHASOR_SERVER OFF)
cmake_dependent_option(PHASOR_CUDA "Build the CUDA back end" ${CUDAToolkit_FOUND} PHASOR_SERVER OFF)
cmake_dependent_option(PHASOR_TESTS "Build the tests, examples and benchmark" ON
  "PHASOR_SERVER;PHASOR_CLI" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Programs look beside themselves first, for their libraries' libraries too: see scripts/bundle.
set(CMAKE_BUILD_RPATH $ORIGIN/lib)
add_link_options($<HOST_LINK:LINKER:--disable-new-dtags>)

include(cmake/Grpc.cmake)

add_subdirectory(base)
add_subdirectory(proto)
add_subdirectory(server/math)
add_subdirectory(client)
if(PHASOR_SERVER)
  add_subdirectory(server)
endif()
if(PHASOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
