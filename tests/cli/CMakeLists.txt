# Each test_NAME.py drives the built program through pytest, as the test cli_NAME.
find_program(GLC_PYTHON python3 HINTS ${PROJECT_SOURCE_DIR}/.venv/bin
             DOC "A Python with pytest, h5py and SciPy, for the program's tests")
execute_process(COMMAND ${GLC_PYTHON} -c "import h5py, pytest, scipy"
                RESULT_VARIABLE python_failed OUTPUT_QUIET ERROR_QUIET)
if(python_failed)
  glc_add_skipped_test(cli "no Python with pytest, h5py and SciPy")
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
glc_add_pytests(cli "GLC_DATA_DIR=${GLC_DATA_DIR}" ${scripts})
