find_package(CLI11 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED)

add_executable(phasor)
phasor_sources(phasor)
target_compile_definitions(phasor PRIVATE PHASOR_VERSION="${PROJECT_VERSION}")
# The time goes in the SDK and in files. Optimising the option parser would only slow the build.
target_compile_options(phasor PRIVATE -Og)
target_link_libraries(phasor
  PRIVATE phasor::client phasor_files phasor_load CLI11::CLI11 OpenSSL::Crypto)
