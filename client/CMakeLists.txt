add_library(phasor_client STATIC)
add_library(phasor::client ALIAS phasor_client)
phasor_sources(phasor_client src)
target_compile_features(phasor_client PUBLIC cxx_std_20)
target_include_directories(phasor_client PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(phasor_client
  PUBLIC absl::span absl::status absl::statusor absl::time
  PRIVATE phasor_wire absl::any_invocable absl::bind_front absl::cleanup absl::function_ref
    absl::random_random)
