phasor_test(ops phasor_ops)
