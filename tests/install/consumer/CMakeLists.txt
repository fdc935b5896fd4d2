# A user's project. It builds glcnet from the git URL that it is given, or else finds it installed.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

if(URL)
  include(FetchContent)
  FetchContent_Declare(glcnet GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(glcnet)
else()
  find_package(glcnet 0.1 REQUIRED)
endif()

add_executable(consumer consumer.c)
target_link_libraries(consumer PRIVATE glcnet::glcnet)
