# Each test_NAME.py drives the built program through pytest, as the test cli_NAME.
find_program(GLC_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin
             DOC "A Python with pytest, h5py and SciPy, for the program's tests")
execute_process(COMMAND ${GLC_PYTHON} -c "import h5py, pytest, scipy"
                RESULT_VARIABLE python_failed OUTPUT_QUIET ERROR_QUIET)
if(python_failed)
  add_test(NAME cli COMMAND ${CMAKE_COMMAND} -E echo "SKIPPED: no Python with pytest, h5py and SciPy")
  set_tests_properties(cli PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
  return()
endif()

set(pytest_collected_nothing 5) # as when a whole file is skipped
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  string(REGEX REPLACE "^test_" "cli_" name ${name})
  add_test(NAME ${name} COMMAND ${GLC_PYTHON} -m pytest -q ${script})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "GLCNET=${PROJECT_BINARY_DIR}/glcnet;GLC_DATA_DIR=${GLC_DATA_DIR}"
    SKIP_RETURN_CODE ${pytest_collected_nothing})
endforeach()
