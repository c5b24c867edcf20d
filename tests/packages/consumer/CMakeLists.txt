# A user's project, which scripts/check-packages builds outside the checkout.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(PHASOR_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(phasor GIT_REPOSITORY ${PHASOR_GIT_URL} GIT_TAG ${PHASOR_GIT_TAG})
  FetchContent_MakeAvailable(phasor)
else()
  find_package(phasor 0.1 REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE phasor::client phasor::math)
