# Runs graphs on a device and computes reference answers. Needs no GoogleTest.
add_library(phasor_test_support STATIC)
phasor_sources(phasor_test_support)
target_include_directories(phasor_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(phasor_test_support PUBLIC phasor_device)
