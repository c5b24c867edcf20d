phasor_layer(ops phasor_plan phasor_messages)
phasor_sources(phasor_ops waves)
