# `cpack` makes a tarball of everything, and a .deb each of the programs and the SDK.

set(flavour "")
if(PHASOR_CUDA)
  set(flavour -cuda)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Phasor project")
set(CPACK_PACKAGE_FILE_NAME phasor${flavour}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_NAME phasor${flavour})
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_SHLIBDEPS ON)
# Both flavours hold the same files, so only one can be installed.
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_PROVIDES phasor-worker)
set(CPACK_DEBIAN_PROGRAMS_PACKAGE_CONFLICTS phasor-worker)
set(CPACK_DEBIAN_SDK_PACKAGE_NAME libphasor-dev)
set(CPACK_DEBIAN_SDK_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_SDK_PACKAGE_DEPENDS
  "libgrpc++-dev, libprotobuf-dev, libssl-dev, pkg-config, protobuf-compiler, protobuf-compiler-grpc")

if(PHASOR_CPU AND PHASOR_CUDA)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/RefuseMixedPackage.cmake)
endif()

include(CPack)
cpack_add_component(programs DESCRIPTION "The worker, phasord, and its command-line client, phasor.")
cpack_add_component(sdk DESCRIPTION "The C++ client library and the complex math headers.")
