find_library(JANSSON_LIBRARY jansson REQUIRED)
find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)

add_executable(glcnet_program
  arguments.c binding.c check.c checkpoint.c convert.c gather.c generate.c info.c json.c main.c models.c network.c output.c progress.c recheck.c
  request.c schedule.c solve.c summary.c tally.c task.c train.c)
set_target_properties(glcnet_program PROPERTIES OUTPUT_NAME glcnet)
target_include_directories(glcnet_program SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_compile_definitions(glcnet_program PRIVATE
  GLC_BUILD="$<CONFIG>, ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
target_link_libraries(glcnet_program PRIVATE glc_dist ${JANSSON_LIBRARY})

# Debian's shared HDF5 loads libcurl and thirty more libraries, which doubles the time of a small run.
get_target_property(archive glc_io HDF5_ARCHIVE)
if(GLC_STATIC_HDF5 AND EXISTS ${archive})
  target_link_libraries(glcnet_program PRIVATE glc_io ${archive})
  target_link_options(glcnet_program PRIVATE LINKER:--as-needed)
endif()
add_subdirectory(report)
