include(${CMAKE_CURRENT_LIST_DIR}/glcnet-targets.cmake)
