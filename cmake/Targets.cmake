# phasor_sources(TARGET [DIRECTORY]) gives TARGET the .cc files of a folder, and our warnings.
function(phasor_sources target)
  cmake_path(APPEND CMAKE_CURRENT_SOURCE_DIR ${ARGN} "*.cc" OUTPUT_VARIABLE pattern)
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  target_sources(${target} PRIVATE ${sources})
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wno-missing-field-initializers -Wno-sign-compare
                              -Wno-maybe-uninitialized>)
endfunction()

# phasor_layer(NAME DEPENDENCY...) makes the current folder of server/ the library phasor_NAME.
function(phasor_layer name)
  add_library(phasor_${name} STATIC)
  phasor_sources(phasor_${name})
  target_include_directories(phasor_${name} PUBLIC ${PROJECT_SOURCE_DIR}/server)
  target_link_libraries(phasor_${name} PUBLIC ${ARGN})
endfunction()
