if(PHASOR_CPU)
  find_package(OpenSSL REQUIRED)
  phasor_test(rpc phasor_rpc phasor_stubs phasor::client phasor_fake_device phasor_processes
    OpenSSL::Crypto)
  target_sources(rpc_test PRIVATE ${PROJECT_SOURCE_DIR}/client/cli/certificate.cc
    ${PROJECT_SOURCE_DIR}/client/cli/text.cc)
  add_dependencies(rpc_test phasord)
endif()
