find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(phasor_python NB_SUPPRESS_WARNINGS)
phasor_sources(phasor_python native)
target_link_libraries(phasor_python PRIVATE phasor::client)
target_compile_definitions(phasor_python PRIVATE PHASOR_PYTHON_VERSION="${PROJECT_VERSION}")

# With PYTHONPATH=build/python, the package can be used without installing it.
set(package ${PROJECT_BINARY_DIR}/python/phasor)
set_target_properties(phasor_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS phasor/*.py phasor/_operations)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS phasor_python LIBRARY DESTINATION phasor COMPONENT python)
endif()
