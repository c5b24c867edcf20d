if(PHASOR_CPU)
  phasor_test(runtime phasor_runtime phasor_fake_device)
endif()
