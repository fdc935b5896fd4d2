execute_process(COMMAND ${GLC_PYTHON} -c "import h5py, pytest"
                RESULT_VARIABLE python_failed OUTPUT_QUIET ERROR_QUIET)
if(GLC_SANITIZE OR python_failed)
  add_test(NAME install COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: it needs pytest, h5py and no sanitizer")
  set_tests_properties(install PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
else()
  add_test(NAME install COMMAND ${GLC_PYTHON} -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(install PROPERTIES ENVIRONMENT GLCNET=${PROJECT_BINARY_DIR}/glcnet COST 50)
endif()
