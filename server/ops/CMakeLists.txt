phasor_layer(ops phasor_plan phasor_messages)
