# Only top-k is compiled ahead of time. Other GPUs take it from the PTX.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
endif()
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
enable_language(CUDA)

phasor_layer(cuda phasor_device phasor_math CUDA::cudart_static CUDA::cufft CUDA::nvrtc)

# NVRTC reads the headers of generated kernels from strings in the binary.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ../math/phasor/*.h kernels/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_headers.cc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -D "HEADERS=${headers}" -D OUTPUT=${embedded}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/EmbedHeaders.cmake
  DEPENDS ${headers} EmbedHeaders.cmake
  VERBATIM)
target_sources(phasor_cuda PRIVATE ${embedded} top_k/top_k.cu)
set_target_properties(phasor_cuda PROPERTIES CUDA_STANDARD 17)
