add_library(glc_io STATIC inputs.c scratch.c selection.c sources.c)
target_link_libraries(glc_io PUBLIC glc_core)
add_subdirectory(hdf5)
add_subdirectory(text)
