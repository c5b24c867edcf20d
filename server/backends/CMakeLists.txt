phasor_layer(backends phasor_device $<TARGET_NAME_IF_EXISTS:phasor_cpu>
  $<TARGET_NAME_IF_EXISTS:phasor_cuda>)
target_compile_definitions(phasor_backends PRIVATE
  PHASOR_CPU=$<BOOL:${PHASOR_CPU}> PHASOR_CUDA=$<BOOL:${PHASOR_CUDA}>)
