# A test that only says why it cannot run.
function(glc_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endfunction()

# Each further argument test_NAME.py becomes the test PREFIX_NAME, which also runs any files in
# ${PREFIX_NAME_also}.
function(glc_add_pytests prefix environment)
  foreach(script ${ARGN})
    get_filename_component(name ${script} NAME_WE)
    string(REGEX REPLACE "^test_" "${prefix}_" name ${name})
    add_test(NAME ${name} COMMAND ${GLC_PYTHON} -m pytest -q ${script} ${${name}_also})
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "GLCNET=${PROJECT_BINARY_DIR}/glcnet;${environment}"
      SKIP_RETURN_CODE 5) # pytest collected nothing, as when a whole file is skipped
  endforeach()
endfunction()

add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(program)
add_subdirectory(python)
if(TARGET glc_cuda_host)
  add_subdirectory(standin)
endif()

find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_LIBRARY)
  message(STATUS "cmocka not found: the tests will not be built")
  return()
endif()
find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)

# Each unit/test_NAME.c is a cmocka program, with any further sources in unit/NAME/.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  string(REGEX REPLACE "^test_" "unit/" folder ${name})
  file(GLOB parts CONFIGURE_DEPENDS ${folder}/*.c)
  add_executable(${name} ${source} ${parts})
  target_include_directories(${name} PRIVATE ${CMOCKA_INCLUDE_DIR} .)
  target_link_libraries(${name} PRIVATE glc_dist ${CMOCKA_LIBRARY})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(NOT name MATCHES "^test_(backend|tensor)$")
    add_test(NAME ${name} COMMAND ${name})
  endif()
endforeach()

# The conformance suites run once for each kind of hardware.
target_sources(test_tensor PRIVATE unit/backend/systems.c)
foreach(suite backend tensor)
  foreach(hardware cpu cuda_standin cuda)
    add_test(NAME ${suite}_${hardware} COMMAND test_${suite} ${hardware})
    set_tests_properties(${suite}_${hardware} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endforeach()

find_library(SUITESPARSE_CONFIG_LIBRARY suitesparseconfig REQUIRED)
target_include_directories(test_allocations SYSTEM PRIVATE ${CHOLMOD_INCLUDE_DIR} ${JANSSON_INCLUDE_DIR})
target_link_libraries(test_allocations PRIVATE glc_test_program ${SUITESPARSE_CONFIG_LIBRARY})
target_link_options(test_allocations PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
