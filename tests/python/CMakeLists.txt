# Each test_NAME.py is the test python_NAME, on the package as the build lays it out.
set(Python_EXECUTABLE ${GLC_PYTHON})
find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(GLC_SANITIZE)
  set(reason "Python cannot load a library built with AddressSanitizer")
elseif(NOT Python_Development.Module_FOUND)
  set(reason "no Python with its headers")
else()
  add_subdirectory(${PROJECT_SOURCE_DIR}/python ${PROJECT_BINARY_DIR}/python)
  execute_process(COMMAND ${GLC_PYTHON} -c "import h5py, highspy, pytest, scipy"
                  RESULT_VARIABLE python_failed OUTPUT_QUIET ERROR_QUIET)
  if(python_failed)
    set(reason "no Python with pytest, h5py, HiGHS and SciPy")
  endif()
endif()
if(reason)
  glc_add_skipped_test(python "${reason}")
  return()
endif()

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
# PyTorch takes longer to import than these tests take to run, so they join python_layers.
set(python_layers_also ${CMAKE_CURRENT_SOURCE_DIR}/test_studies.py
                       ${CMAKE_CURRENT_SOURCE_DIR}/test_twins.py)
list(REMOVE_ITEM scripts ${python_layers_also})
glc_add_pytests(python "PYTHONPATH=${PROJECT_BINARY_DIR}/python" ${scripts})
set_tests_properties(python_install PROPERTIES COST 100) # the longest starts first
