find_package(GTest CONFIG REQUIRED)

add_library(phasor_testing INTERFACE)
target_include_directories(phasor_testing INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(phasor_testing INTERFACE phasor_base GTest::gmock)

# phasor_test(NAME DEPENDENCY...) makes the current folder the test program NAME_test.
function(phasor_test name)
  add_executable(${name}_test)
  phasor_sources(${name}_test)
  # Tests spend their time in the product, so optimising them would only slow the build.
  target_compile_options(${name}_test PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  target_link_libraries(${name}_test PRIVATE phasor_testing ${ARGN} GTest::gmock_main)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
