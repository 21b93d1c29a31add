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

if(NOT PROJECT_IS_TOP_LEVEL)
  set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/umber) # it may be the parent's
endif()
include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)

# A parent gets only what its own package needs.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# The manual is laid out as in the sources, so that its links hold.
install(FILES README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC FILES_MATCHING REGEX "[.](md|png|c|hlsli?|bff)$"
        REGEX "/fastbuild/(out|cache)$" EXCLUDE)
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
set(CPACK_STRIP_FILES ON)
include(CPack)
