find_package(nlohmann_json CONFIG REQUIRED)

phasor_test(conformance phasor_test_support phasor_ops phasor_backends
  phasor_files nlohmann_json::nlohmann_json)
