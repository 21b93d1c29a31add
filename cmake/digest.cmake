# A digest of the library's sources, for `umber --version`: two builds of one version may differ, and
# a build cache must tell them apart. Included, this adds the step that runs it as a script.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(watched CONFIGURE_DEPENDS)
endif()
file(GLOB_RECURSE digested RELATIVE ${root} ${watched} ${root}/include/*.h ${root}/src/*.c
     ${root}/src/*.h ${root}/src/*.def)

if(CMAKE_SCRIPT_MODE_FILE)
  set(digests "")
  foreach(file IN LISTS digested)
    file(SHA256 ${root}/${file} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA256 digest "${digests}")
  string(SUBSTRING ${digest} 0 16 digest)
  file(WRITE ${HEADER} "#define UMBER_DIGEST \"${digest}\"\n")
  return()
endif()

set(header ${CMAKE_CURRENT_BINARY_DIR}/digest/umber_digest.h)
add_custom_command(OUTPUT ${header} COMMAND ${CMAKE_COMMAND} -DHEADER=${header} -P
                   ${CMAKE_CURRENT_LIST_FILE} DEPENDS ${digested} VERBATIM)
add_custom_target(umber_digest DEPENDS ${header})
add_dependencies(umber_objects umber_digest)
set_source_files_properties(src/driver/version.c PROPERTIES COMPILE_DEFINITIONS UMBER_HAS_DIGEST
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/digest)
