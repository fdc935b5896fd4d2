# The program as a function, for tests that run it many thousands of times.
find_package(HDF5 REQUIRED COMPONENTS C)
set(main ${PROJECT_SOURCE_DIR}/tools/glcnet/main.c)
set_source_files_properties(${main} PROPERTIES COMPILE_DEFINITIONS main=glcnet_main
                            COMPILE_OPTIONS -Wno-missing-prototypes)
add_library(glc_test_program STATIC program.c ${main}
            $<FILTER:$<TARGET_OBJECTS:glcnet_program>,EXCLUDE,/main\\.c>)
target_include_directories(glc_test_program PUBLIC .. PRIVATE ${PROJECT_SOURCE_DIR}/tools/glcnet)
target_include_directories(glc_test_program SYSTEM PUBLIC ${HDF5_C_INCLUDE_DIRS})
target_compile_definitions(glc_test_program PUBLIC H5_USE_110_API)
target_link_libraries(glc_test_program PUBLIC glc_dist ${JANSSON_LIBRARY} ${HDF5_C_LIBRARIES})
target_compile_options(glc_test_program INTERFACE -Wno-missing-field-initializers) # in tables of commands
