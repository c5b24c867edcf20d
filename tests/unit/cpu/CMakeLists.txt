phasor_test(cpu phasor_cpu)
