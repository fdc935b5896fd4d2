# What `cmake --install` and CPack lay out. Its parts find each other by relative paths, so it can
# be moved.
include(CMakePackageConfigHelpers)

# Before version 1, each minor version may change the interface.
set_target_properties(glcnet_library PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Libraries from a module or a conda environment are found again where they were linked.
foreach(target glcnet_library glcnet_program glcnet_mpi glcnet_cuda)
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    if(NOT target STREQUAL glcnet_library)
      install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
    endif()
  endif()
endforeach()
install(TARGETS glcnet_library EXPORT glcnet INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/glcnet.h TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/glcnet)
install(EXPORT glcnet NAMESPACE glcnet:: FILE glcnet-targets.cmake DESTINATION ${package})
write_basic_package_version_file(glcnet-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/glcnet-config.cmake ${PROJECT_BINARY_DIR}/glcnet-config-version.cmake
        DESTINATION ${package})

file(RELATIVE_PATH include_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/glcnet.pc.in glcnet.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/glcnet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md TYPE DOC)
  install(DIRECTORY docs examples jobs TYPE DOC PATTERN CMakeLists.txt EXCLUDE)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_GENERATOR "")
  include(CPack)
endif()
