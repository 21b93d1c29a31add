# umber::shared, which exports the functions that the public headers declare.
add_library(umber_shared SHARED ${objects} ${empty_source})
file(GLOB public_headers CONFIGURE_DEPENDS include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(declarations "")
foreach(public_header IN LISTS public_headers)
  file(STRINGS ${public_header} lines REGEX "^[A-Za-z].*[ *]umber_[a-z0-9_]+\\(")
  list(APPEND declarations ${lines})
endforeach()
list(TRANSFORM declarations REPLACE "^.*(umber_[a-z0-9_]+)\\(.*$" "\\1")
list(FILTER declarations INCLUDE REGEX "^umber_")
export_only(umber_shared ${declarations})
if(WIN32)
  # Otherwise umber.lib would be the static library's name too, and umber.pdb and umber.ilk the
  # command's.
  set_target_properties(umber_shared PROPERTIES ARCHIVE_OUTPUT_NAME umber_shared
                                                PDB_NAME umber_shared)
  target_link_options(umber_shared PRIVATE $<$<BOOL:${MSVC}>:/INCREMENTAL:NO>)
endif()
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND has_native_objects)
  # Only the command is worth a second round of optimisation.
  set_target_properties(umber_shared PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_link_options(umber_shared PRIVATE -fno-lto)
endif()
set_target_properties(umber_shared PROPERTIES VERSION ${PROJECT_VERSION} EXPORT_NAME shared
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
if(NOT PROJECT_IS_TOP_LEVEL AND NOT UMBER_INSTALL)
  set_target_properties(umber_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
add_library(umber::shared ALIAS umber_shared)
