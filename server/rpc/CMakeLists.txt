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
add_custom_command(OUTPUT ${generated}/${health}.pb.cc
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${generated} ${health}.proto
  DEPENDS ${health}.proto)
add_library(phasor_health_messages STATIC ${generated}/${health}.pb.cc)
target_include_directories(phasor_health_messages SYSTEM PUBLIC ${generated})
target_link_libraries(phasor_health_messages PUBLIC phasor_base protobuf::libprotobuf)
target_link_libraries(phasor_rpc PRIVATE phasor_health_messages)
