add_library(phasor_math INTERFACE)
add_library(phasor::math ALIAS phasor_math)
target_include_directories(phasor_math INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
