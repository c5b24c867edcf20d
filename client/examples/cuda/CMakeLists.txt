# A project of its own, which uses an installed Phasor.
cmake_minimum_required(VERSION 3.25)
project(newton LANGUAGES CXX CUDA)

find_package(phasor REQUIRED COMPONENTS math)

add_executable(newton newton.cu)
target_compile_features(newton PRIVATE cuda_std_17)
target_link_libraries(newton PRIVATE phasor::math)
