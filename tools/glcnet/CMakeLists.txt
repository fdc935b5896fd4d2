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
add_subdirectory(report)
