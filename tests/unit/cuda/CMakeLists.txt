if(PHASOR_CUDA)
  phasor_test(cuda phasor_cuda phasor_ops phasor_processes)
endif()
