add_library(phasor_load STATIC)
phasor_sources(phasor_load)
target_link_libraries(phasor_load PUBLIC phasor::client phasor_base PRIVATE phasor_files)
