find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
target_include_directories(glc_io SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
target_compile_definitions(glc_io PRIVATE H5_USE_110_API)
target_link_libraries(glc_io PRIVATE ${HDF5_C_LIBRARIES})
list(GET HDF5_C_LIBRARIES 0 shared)
string(REGEX REPLACE "\\.so[.0-9]*$" ".a" archive ${shared})
set_target_properties(glc_io PROPERTIES HDF5_ARCHIVE ${archive})
target_sources(glc_io PRIVATE
  annotations.c array.c attribute.c batch_reader.c batch_writer.c file.c group.c heap.c kind.c labels.c library.c
  matrix_reader.c model_format.c model_reader.c model_writer.c
  names.c net_file.c part_reader.c results_file.c results_frame.c results_reader.c row_reader.c storage.c)
