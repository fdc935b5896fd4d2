add_library(glc_io STATIC)
target_link_libraries(glc_io PUBLIC glc_core)
add_subdirectory(hdf5)
add_subdirectory(text)
