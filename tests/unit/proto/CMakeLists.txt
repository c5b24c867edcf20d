phasor_test(proto phasor_wire)
