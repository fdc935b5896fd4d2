cmake_minimum_required(VERSION 3.22)
project(glcnet VERSION 0.1.0 LANGUAGES C)

option(GLC_PROGRAM "Build the program, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(GLC_TESTS "Build the tests, if cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(GLC_CUDA "Build the CUDA plug-in, if nvcc is found" ON)
option(GLC_MPI "Build the MPI plug-in, if MPI is found" ON)
option(GLC_STATIC_HDF5 "Link the program with HDF5's archive, if there is one" ON)
option(GLC_WERROR "Treat warnings as errors" OFF)
option(GLC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(GLC_DATA_DIR "" CACHE PATH "Public test data; tests that need it are skipped without it")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(GNUInstallDirs)
find_package(OpenMP REQUIRED COMPONENTS C)

if(GLC_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "GPU code to build")
    enable_language(CUDA)
  endif()
endif()

# What every C file of the project is compiled with.
add_library(glc_flags INTERFACE)
target_include_directories(glc_flags INTERFACE include src)
target_compile_definitions(glc_flags INTERFACE _GNU_SOURCE GLC_VERSION="${PROJECT_VERSION}")
set(warnings -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
    $<$<BOOL:${GLC_WERROR}>:-Werror>)
target_compile_options(glc_flags INTERFACE "$<$<COMPILE_LANGUAGE:C>:${warnings};-fno-math-errno;-fno-trapping-math>")
target_compile_options(glc_flags INTERFACE "$<$<CONFIG:>:-O3;-DNDEBUG>") # within a project of no build type
target_link_libraries(glc_flags INTERFACE OpenMP::OpenMP_C m)
if(GLC_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(glc_flags INTERFACE "$<$<COMPILE_LANGUAGE:C,CXX>:${sanitizers}>")
  target_link_options(glc_flags INTERFACE ${sanitizers})
endif()

# glc_core is the solver, with its internal names in reach of the program and the tests. Each
# folder adds its own sources and libraries.
add_library(glc_core STATIC)
target_link_libraries(glc_core PUBLIC glc_flags)
foreach(folder base sparse lp backend projection finish gnn solve io)
  add_subdirectory(src/${folder})
endforeach()

# libglcnet exports the public header and nothing else. Of glc_io it takes what that needs.
add_library(glcnet_library SHARED $<TARGET_OBJECTS:glc_core>)
target_link_libraries(glcnet_library PRIVATE glc_io)
target_link_options(glcnet_library PRIVATE
  LINKER:--undefined=glc_solver_save,--undefined=glc_problems_read,--as-needed)
target_link_options(glcnet_library PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
target_include_directories(glcnet_library PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(glcnet_library PROPERTIES OUTPUT_NAME glcnet EXPORT_NAME glcnet)
add_library(glcnet::glcnet ALIAS glcnet_library)

if(SKBUILD) # a wheel holds the Python package, and not the program
  add_subdirectory(python)
  return()
endif()

if(GLC_PROGRAM)
  add_subdirectory(src/dist)
  add_subdirectory(tools/glcnet)
  add_subdirectory(tools/studies)
endif()
include(cmake/install.cmake)

if(GLC_TESTS AND GLC_PROGRAM)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
