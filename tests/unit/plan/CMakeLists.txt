if(PHASOR_CPU)
  phasor_test(plan phasor_ops phasor_cpu phasor_test_support)
endif()
