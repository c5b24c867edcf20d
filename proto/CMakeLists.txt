set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
foreach(name array operations program call compute)
  list(APPEND protos ${CMAKE_CURRENT_SOURCE_DIR}/phasor/v1/${name}.proto)
  list(APPEND message_sources ${generated}/phasor/v1/${name}.pb.cc)
endforeach()

add_custom_command(OUTPUT ${message_sources}
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${generated} ${protos}
  DEPENDS ${protos})
add_library(phasor_messages STATIC ${message_sources})
target_include_directories(phasor_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(phasor_messages PUBLIC phasor_base protobuf::libprotobuf)
# Generated files reuse their internal names.
set_target_properties(phasor_messages PROPERTIES UNITY_BUILD OFF)

# What the worker and the SDK share: the bulk codec, checked sizes and addresses.
add_library(phasor_wire STATIC)
phasor_sources(phasor_wire)
target_link_libraries(phasor_wire PUBLIC phasor_messages gRPC::grpc++)

# The stock stubs, as any gRPC user would generate them.
set(service ${CMAKE_CURRENT_SOURCE_DIR}/phasor/v1/compute.proto)
add_custom_command(OUTPUT ${generated}/phasor/v1/compute.grpc.pb.cc
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --grpc_out ${generated}
    --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${service}
  DEPENDS ${service})
add_library(phasor_stubs STATIC EXCLUDE_FROM_ALL ${generated}/phasor/v1/compute.grpc.pb.cc)
target_link_libraries(phasor_stubs PUBLIC phasor_messages gRPC::grpc++)
