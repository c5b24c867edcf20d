add_library(phasor_bench_serving STATIC)
phasor_sources(phasor_bench_serving)
target_link_libraries(phasor_bench_serving
  PUBLIC phasor_report
  PRIVATE phasor::client phasor_load phasor_processes phasor_stubs phasor_wire)
add_dependencies(phasor_bench_serving phasord phasor)
# Optimising the option parser would only slow the build.
set_source_files_properties(commands.cc PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
