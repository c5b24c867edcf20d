find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

add_library(phasor_report STATIC report.cc)
target_include_directories(phasor_report PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(phasor_report PUBLIC phasor_base CLI11::CLI11 nlohmann_json::nlohmann_json)

add_subdirectory(accuracy)
add_subdirectory(kernels)
add_subdirectory(serving)

add_executable(phasor-bench main.cc)
target_link_libraries(phasor-bench PRIVATE phasor_bench_kernels phasor_bench_serving)
