# Gives the library's internal names a prefix, so that they cannot clash with a program's. Included,
# this adds a step that writes a header of `#define NAME umber_internal_NAME`, which every source then
# starts with. It needs only the preprocessor, so it works with any tool chain.
if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE sources ${CMAKE_CURRENT_LIST_DIR}/../src/*.c)
  set(names "")
  foreach(source IN LISTS sources)
    # clang-format starts a definition in the first column. A function's name ends at its
    # parameters, and a table's at its size or its value.
    file(READ ${source} text)
    string(REGEX REPLACE "\\[| =" "(" text "${text}")
    string(REGEX MATCHALL "\n[A-Za-z_][A-Za-z0-9_ *\n]*[ *\n][a-z][a-z0-9_]*\\(" heads "${text}")
    list(FILTER heads EXCLUDE REGEX "[ \n](static|typedef) |[ *]umber_[a-z_]+\\(")
    list(TRANSFORM heads REPLACE "^.*[ *\n]([a-z0-9_]+)\\($" "\\1")
    list(APPEND names ${heads})
  endforeach()
  list(SORT names)
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE ".+" "#define \\0 umber_internal_\\0\n")
  list(JOIN names "" defines)
  file(CONFIGURE OUTPUT ${HEADER} CONTENT "${defines}") # which leaves an unchanged file alone
  file(TOUCH ${HEADER}.stamp)
  return()
endif()

set(header ${CMAKE_CURRENT_BINARY_DIR}/umber_prefix.h)
add_custom_command(OUTPUT ${header}.stamp BYPRODUCTS ${header}
                   COMMAND ${CMAKE_COMMAND} -DHEADER=${header} -P ${CMAKE_CURRENT_LIST_FILE}
                   DEPENDS ${library_sources} ${CMAKE_CURRENT_LIST_FILE} VERBATIM)
add_custom_target(umber_prefix DEPENDS ${header}.stamp)
add_dependencies(umber_objects umber_prefix)
if(MSVC)
  set(prefix_option "/FI${header}")
else()
  set(prefix_option "-include${header}")
endif()
target_compile_options(umber_objects PRIVATE ${prefix_option})
target_compile_options(umber_library INTERFACE ${prefix_option}) # the tests call internal functions
