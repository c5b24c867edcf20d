add_executable(phasor-example)
phasor_sources(phasor-example)
target_link_libraries(phasor-example PRIVATE phasor::client phasor_files)

foreach(name aes bent golay autocorrelation atoms hologram spectrum)
  add_test(NAME example_${name}
    COMMAND bash -c [[source "$1" && start_private_worker "$2" && cd "$scratch" && "$3" "$4"]] example
      ${PROJECT_SOURCE_DIR}/scripts/common.sh $<TARGET_FILE:phasord> $<TARGET_FILE:phasor-example>
      ${name})
endforeach()
