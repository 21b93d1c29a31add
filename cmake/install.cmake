# What `cmake --install` gives, and CPack's archives of it.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/umber)

set_target_properties(umber PROPERTIES EXPORT_NAME command)
install(TARGETS umber ${public_libraries} EXPORT umber_targets)
install(DIRECTORY include/ TYPE INCLUDE)

install(EXPORT umber_targets NAMESPACE umber:: FILE umber-targets.cmake
        DESTINATION ${package_folder})
write_basic_package_version_file(umber-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/umber-config.cmake cmake/umber_add_shaders.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/umber-config-version.cmake
        DESTINATION ${package_folder})

export(EXPORT umber_targets NAMESPACE umber:: FILE umber-targets.cmake) # for a parent's export()

# A parent gets only what its own package needs.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} FILES_MATCHING PATTERN *.md
        PATTERN *.png)
include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)
install(FILES docs/umber.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The paths are relative to the file, so that the installation can move.
file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/umber.pc.in umber.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/umber.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR TGZ)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND CPACK_GENERATOR DEB)
elseif(WIN32)
  list(APPEND CPACK_GENERATOR ZIP)
endif()
set(CPACK_PACKAGE_CONTACT "The umber project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "A shader compiler: HLSL to SPIR-V, DXIL and WGSL")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, zlib1g")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libjansson4) # for umber-lsp alone
set(CPACK_STRIP_FILES ON)
include(CPack)
