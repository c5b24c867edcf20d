# Starts the project's programs as children, for tests and benchmarks. Needs no GoogleTest.
add_library(phasor_processes STATIC)
phasor_sources(phasor_processes)
target_include_directories(phasor_processes PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(phasor_processes PUBLIC phasor_base)
