target_sources(glc_core PRIVATE error.c format.c memory.c options.c peers.c plugin_file.c pool.c random.c
               setting.c version.c)
target_link_libraries(glc_core PRIVATE ${CMAKE_DL_LIBS})

file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(plugin_file.c TARGET_DIRECTORY glc_core
                            PROPERTIES COMPILE_DEFINITIONS GLC_LIBRARY_FROM_PROGRAM="${way}")
if(GLC_SANITIZE)
  set_source_files_properties(pool.c TARGET_DIRECTORY glc_core PROPERTIES COMPILE_DEFINITIONS GLC_SANITIZE)
endif()
