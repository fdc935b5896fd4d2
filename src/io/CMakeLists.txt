add_library(glc_io STATIC bytes.c catalogue.c each.c inputs.c model_label.c problems.c replacement.c
            results_rows.c saving.c scenarios.c scratch.c selection.c sources.c starts.c)
target_link_libraries(glc_io PUBLIC glc_core)
add_subdirectory(hdf5)
add_subdirectory(text)
