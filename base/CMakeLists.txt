add_library(phasor_base INTERFACE)
target_include_directories(phasor_base INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(phasor_base INTERFACE
  absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::span absl::status
  absl::statusor absl::str_format absl::strings absl::synchronization absl::time Threads::Threads)
