# find_package(phasor) gives phasor::client and phasor::math.
# find_package(phasor COMPONENTS math) gives only the latter, and needs no other library.

include(${CMAKE_CURRENT_LIST_DIR}/phasor-math.cmake)
if(NOT phasor_FIND_COMPONENTS OR "client" IN_LIST phasor_FIND_COMPONENTS)
  include(${CMAKE_CURRENT_LIST_DIR}/Grpc.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/phasor-client.cmake)
endif()

foreach(phasor_component IN LISTS phasor_FIND_COMPONENTS)
  if(phasor_FIND_REQUIRED_${phasor_component} AND NOT TARGET phasor::${phasor_component})
    set(phasor_FOUND FALSE)
    set(phasor_NOT_FOUND_MESSAGE "There is no component ${phasor_component}; use client or math.")
  endif()
endforeach()
