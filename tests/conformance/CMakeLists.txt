find_package(nlohmann_json CONFIG REQUIRED)

phasor_test(conformance phasor_test_support phasor_ops phasor_files nlohmann_json::nlohmann_json)

foreach(backend CPU CUDA)
  string(TOLOWER phasor_${backend} library)
  if(PHASOR_${backend} AND TARGET ${library})
    target_link_libraries(conformance_test PRIVATE ${library})
    target_compile_definitions(conformance_test PRIVATE PHASOR_${backend})
  endif()
endforeach()
