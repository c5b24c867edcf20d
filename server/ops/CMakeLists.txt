phasor_layer(ops phasor_plan phasor_math phasor_messages)
phasor_sources(phasor_ops waves)
