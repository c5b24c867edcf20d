add_library(phasor_accuracy STATIC samples.cc trial.cc)
target_include_directories(phasor_accuracy PUBLIC ${PROJECT_SOURCE_DIR}/bench)
target_link_libraries(phasor_accuracy PUBLIC phasor::math)

# Built only on request: its kernels for three libraries keep nvcc busy for a minute.
add_executable(phasor-accuracy EXCLUDE_FROM_ALL main.cc)
target_link_libraries(phasor-accuracy PRIVATE phasor_accuracy absl::str_format absl::strings)
target_compile_definitions(phasor-accuracy PRIVATE PHASOR_ACCURACY_CUDA=$<BOOL:${PHASOR_CUDA}>)
if(PHASOR_CUDA)
  set(PHASOR_ACCURACY_ARCH sm_90 CACHE STRING "The GPU that phasor-accuracy is compiled for")
  # CMake's own CUDA language has C++20 only from 3.25.2, later than Debian 12's.
  add_custom_command(OUTPUT gpu.o DEPENDS gpu.cu DEPFILE gpu.d VERBATIM
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -arch=${PHASOR_ACCURACY_ARCH} -MD -MF gpu.d
      -I${PROJECT_SOURCE_DIR}/bench -I${PROJECT_SOURCE_DIR}/server/math
      -c ${CMAKE_CURRENT_SOURCE_DIR}/gpu.cu -o gpu.o)
  target_sources(phasor-accuracy PRIVATE gpu.o)
  target_link_libraries(phasor-accuracy PRIVATE CUDA::cudart_static)
endif()
