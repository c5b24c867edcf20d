find_package(PNG REQUIRED)

add_library(phasor_files STATIC)
phasor_sources(phasor_files)
target_link_libraries(phasor_files PUBLIC phasor_base phasor_messages PRIVATE PNG::PNG)
