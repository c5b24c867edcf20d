phasor_layer(device phasor_plan)
