# Two components: `programs`, and `sdk` for find_package(phasor).
include(CMakePackageConfigHelpers)

foreach(program phasord phasor)
  if(TARGET ${program})
    install(TARGETS ${program} COMPONENT programs)
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/phasor)

# phasor_export(NAME OTHER...) installs phasor_NAME as phasor::NAME, with the targets it links.
function(phasor_export name)
  foreach(library ${name} ${ARGN})
    set_target_properties(phasor_${library} PROPERTIES EXPORT_NAME ${library})
    install(TARGETS phasor_${library} EXPORT phasor-${name} ARCHIVE COMPONENT sdk
      INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
  install(EXPORT phasor-${name} NAMESPACE phasor:: DESTINATION ${package_folder} COMPONENT sdk)
endfunction()

phasor_export(math)
phasor_export(client wire messages base)
install(DIRECTORY client/include/phasor server/math/phasor proto/phasor
  TYPE INCLUDE COMPONENT sdk FILES_MATCHING PATTERN *.h PATTERN *.proto)

write_basic_package_version_file(phasor-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  cmake/phasor-config.cmake ${PROJECT_BINARY_DIR}/phasor-config-version.cmake
  cmake/Grpc.cmake
  DESTINATION ${package_folder} COMPONENT sdk)
