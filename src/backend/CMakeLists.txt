target_sources(glc_core PRIVATE plugin.c)
target_link_libraries(glc_core PRIVATE ${CMAKE_DL_LIBS})
add_subdirectory(cpu)
