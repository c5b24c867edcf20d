phasor_layer(plan phasor_base)
