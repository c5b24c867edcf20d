find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

phasor_layer(rpc phasor_ops phasor_runtime phasor_wire)
target_link_libraries(phasor_rpc PRIVATE
  phasor_stubs gRPC::grpc++_reflection OpenSSL::Crypto prometheus-cpp::pull spdlog::spdlog)
target_compile_definitions(phasor_rpc PUBLIC PHASOR_VERSION="${PROJECT_VERSION}")

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(health grpc/health/v1/health)
file(MAKE_DIRECTORY ${generated})
set(health_sources ${generated}/${health}.pb.cc ${generated}/${health}.grpc.pb.cc)
add_custom_command(OUTPUT ${health_sources}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${generated}
    --grpc_out ${generated} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
    ${health}.proto
  DEPENDS ${health}.proto)
add_library(phasor_health_stubs STATIC ${health_sources})
target_include_directories(phasor_health_stubs SYSTEM PUBLIC ${generated})
target_link_libraries(phasor_health_stubs PUBLIC phasor_base protobuf::libprotobuf gRPC::grpc++)
target_link_libraries(phasor_rpc PUBLIC phasor_health_stubs)
