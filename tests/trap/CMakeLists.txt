# A phasord for tests, whose GPU can be made to fail for good.
if(PHASOR_CUDA)
  add_executable(phasord-trapping)
  phasor_sources(phasord-trapping)
  target_link_libraries(phasord-trapping PRIVATE phasord_main phasor_cuda)
endif()
