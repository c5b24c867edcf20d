phasor_layer(runtime phasor_device)
