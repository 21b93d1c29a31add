# umber_add_shaders(NAME SOURCES FILE... [PROFILE P] [ENTRY E | ENTRY_POINTS E[:P]...]
#                   [PERMUTATIONS MACRO=A,B...] [FORMAT dxil|spirv|wgsl] [C_HEADERS]
#                   [OUTPUT_DIRECTORY D] [OPTIONS FLAG...])
#
# Adds the target NAME, which compiles each FILE.hlsl to D/FILE[_E][_VALUE...].dxil, .spv or .wgsl in
# one batch. D is NAME in the current binary folder by default. The variables NAME_OUTPUTS and
# NAME_HEADERS list what is written. docs/library.md has the rest.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

set(UMBER_HOST_COMMAND "${UMBER_HOST_COMMAND}" CACHE FILEPATH
    "An umber that runs on this machine, to compile the shaders of a cross build")

# Gives the compiler that can run here, and the target that makes it, if any.
function(_umber_choose_command command_variable maker_variable)
  get_target_property(is_imported umber::command IMPORTED)
  get_target_property(emulator umber::command CROSSCOMPILING_EMULATOR)
  if(UMBER_HOST_COMMAND)
    set(${command_variable} "${UMBER_HOST_COMMAND}" PARENT_SCOPE)
    set(${maker_variable} "" PARENT_SCOPE)
    return()
  elseif(is_imported OR emulator OR NOT CMAKE_CROSSCOMPILING)
    set(${command_variable} umber::command PARENT_SCOPE)
    set(${maker_variable} umber::command PARENT_SCOPE)
    return()
  endif()

  get_target_property(source umber::command SOURCE_DIR)
  get_target_property(binary umber::command BINARY_DIR)
  if(NOT TARGET umber_host)
    # A cross build's environment names the other machine's tools.
    set(cmake ${CMAKE_COMMAND} -E env --unset=CC --unset=CFLAGS --unset=LDFLAGS
              --unset=CMAKE_TOOLCHAIN_FILE ${CMAKE_COMMAND})
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
    include(ExternalProject)
    ExternalProject_Add(
      umber_host PREFIX "${binary}/host" SOURCE_DIR "${source}" BINARY_DIR "${binary}/host/build"
      CONFIGURE_COMMAND ${cmake} -S <SOURCE_DIR> -B <BINARY_DIR> -G "${CMAKE_GENERATOR}"
                        "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" -DUMBER_BUILD_TESTS=OFF
                        "-DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=${binary}/host"
      BUILD_COMMAND ${cmake} --build <BINARY_DIR> --config Release --target umber --parallel ${cores}
      BUILD_ALWAYS ON INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
  endif()
  set(${command_variable} "${binary}/host/umber$<$<BOOL:${CMAKE_HOST_WIN32}>:.exe>" PARENT_SCOPE)
  set(${maker_variable} umber_host PARENT_SCOPE)
endfunction()

# Appends words to a line of a batch file, each in quotes.
function(_umber_append_words line_variable)
  set(line "${${line_variable}}")
  foreach(word IN LISTS ARGN)
    string(REGEX REPLACE "(\\\\*)\"" "\\1\\1\\\\\"" word "${word}")
    string(REGEX REPLACE "(\\\\+)$" "\\1\\1" word "${word}")
    string(APPEND line " \"${word}\"")
  endforeach()
  set(${line_variable} "${line}" PARENT_SCOPE)
endfunction()

# Gives two lists, with an item for each combination of the macros' values: the ending of its
# outputs' names, and its flags. Every item starts with a dot, since a list cannot start with an empty
# one.
function(_umber_list_permutations endings_variable flags_variable)
  set(endings .)
  set(all_flags .)
  foreach(axis IN LISTS ARGN)
    if(NOT axis MATCHES "^([A-Za-z_][A-Za-z0-9_]*)=(.*)$")
      message(FATAL_ERROR "each of the PERMUTATIONS is a macro and its values, as in LIGHTS=1,2,4, "
                          "and not '${axis}'")
    endif()
    set(macro ${CMAKE_MATCH_1})
    string(REPLACE "," ";_" values "_${CMAKE_MATCH_2}")
    set(new_endings "")
    set(new_flags "")
    foreach(ending flags IN ZIP_LISTS endings all_flags)
      foreach(value IN LISTS values)
        list(APPEND new_endings "${ending}${value}")
        set(more "${flags}")
        if(value MATCHES "^_(.+)$")
          _umber_append_words(more "-D${macro}=${CMAKE_MATCH_1}")
        endif()
        list(APPEND new_flags "${more}")
      endforeach()
    endforeach()
    set(endings "${new_endings}")
    set(all_flags "${new_flags}")
  endforeach()
  set(${endings_variable} "${endings}" PARENT_SCOPE)
  set(${flags_variable} "${all_flags}" PARENT_SCOPE)
endfunction()

# Adds a job for each permutation to the caller's `jobs`, `outputs` and `headers`, and reads its
# `endings`, `permutation_flags`, `extension` and arguments. The rest are the job's flags.
function(_umber_add_jobs stem)
  set(start "")
  _umber_append_words(start ${ARGN})
  foreach(ending flags IN ZIP_LISTS endings permutation_flags)
    string(SUBSTRING "${ending}" 1 -1 ending)
    string(SUBSTRING "${flags}" 1 -1 flags)
    set(file "${stem}${ending}.${extension}")
    set(output "${arg_OUTPUT_DIRECTORY}/${file}")
    list(APPEND outputs "${output}")
    _umber_append_words(flags -Fo "${output}")
    if(arg_C_HEADERS)
      string(MAKE_C_IDENTIFIER "g_${file}" array)
      list(APPEND headers "${output}.h")
      _umber_append_words(flags -Fh "${output}.h" -Vn ${array})
    endif()
    string(APPEND jobs "${start}${flags}\n")
  endforeach()
  foreach(variable jobs outputs headers)
    set(${variable} "${${variable}}" PARENT_SCOPE)
  endforeach()
endfunction()

function(umber_add_shaders name)
  cmake_parse_arguments(arg "C_HEADERS" "PROFILE;FORMAT;ENTRY;OUTPUT_DIRECTORY"
                        "OPTIONS;SOURCES;ENTRY_POINTS;PERMUTATIONS" ${ARGN})
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "umber_add_shaders does not expect '${arg_UNPARSED_ARGUMENTS}'")
  elseif(NOT (arg_PROFILE OR arg_ENTRY_POINTS) OR NOT arg_SOURCES)
    message(FATAL_ERROR "umber_add_shaders takes a name, a PROFILE and SOURCES")
  elseif(arg_ENTRY AND arg_ENTRY_POINTS)
    message(FATAL_ERROR "ENTRY and ENTRY_POINTS exclude each other")
  endif()
  if(arg_ENTRY)
    list(APPEND arg_OPTIONS -E ${arg_ENTRY})
  endif()
  if(NOT arg_FORMAT OR arg_FORMAT STREQUAL "dxil")
    set(extension dxil)
  elseif(arg_FORMAT MATCHES "^(spirv|wgsl)$")
    string(REPLACE spirv spv extension ${arg_FORMAT})
    list(APPEND arg_OPTIONS -${arg_FORMAT})
  else()
    message(FATAL_ERROR "FORMAT is dxil, spirv or wgsl, and not '${arg_FORMAT}'")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  _umber_list_permutations(endings permutation_flags ${arg_PERMUTATIONS})

  foreach(variable jobs outputs headers sources)
    set(${variable} "")
  endforeach()
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    list(APPEND sources "${source}")
    if(NOT arg_ENTRY_POINTS)
      _umber_add_jobs("${stem}" -T ${arg_PROFILE} "${source}")
    endif()
    foreach(entry IN LISTS arg_ENTRY_POINTS)
      if(NOT "${entry}:${arg_PROFILE}" MATCHES "^([^:]+):([^:]+)")
        message(FATAL_ERROR "the entry point '${entry}' needs a PROFILE, or the form NAME:PROFILE")
      endif()
      _umber_add_jobs("${stem}_${CMAKE_MATCH_1}" -T ${CMAKE_MATCH_2} -E ${CMAKE_MATCH_1} "${source}")
    endforeach()
  endforeach()
  set(sorted "${outputs}")
  list(SORT sorted)
  set(previous "")
  foreach(output IN LISTS sorted)
    if(output STREQUAL previous)
      message(FATAL_ERROR "two shaders would both be compiled to ${output}")
    endif()
    set(previous "${output}")
  endforeach()

  # The batch knows better than a depfile what is out of date, so it runs on every build. The options
  # are split only after their generator expressions are evaluated, since those may give lists.
  set(batch "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}-$<CONFIG>.jobs")
  file(GENERATE OUTPUT "${batch}" CONTENT "${jobs}")
  _umber_choose_command(command maker)
  add_custom_target(
    ${name} ALL
    COMMAND "${command}" batch "${batch}" -- "${arg_OPTIONS}"
    DEPENDS ${sources}
    BYPRODUCTS ${outputs} ${headers}
    COMMENT "Updating the shaders of ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  if(maker)
    add_dependencies(${name} ${maker})
  endif()
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
  set(${name}_HEADERS ${headers} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
