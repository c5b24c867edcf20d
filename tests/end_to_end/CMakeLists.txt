phasor_test(end_to_end phasor::client phasor_processes)
add_dependencies(end_to_end_test phasord phasor)
# The soak makes and checks a million answers here.
set_source_files_properties(fixture.cc PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
