# umber_add_shaders(NAME PROFILE P [FORMAT dxil|spirv|wgsl] [ENTRY E] [OUTPUT_DIRECTORY D]
#                   [OPTIONS FLAG...] SOURCES FILE...)
#
# Adds the target NAME, which compiles each FILE.hlsl to D/FILE.dxil, .spv or .wgsl, and again when
# anything that it includes changes. D is NAME in the current binary folder by default. The variable
# NAME_OUTPUTS lists the outputs.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

function(umber_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROFILE;FORMAT;ENTRY;OUTPUT_DIRECTORY"
                        "OPTIONS;SOURCES")
  if(NOT arg_PROFILE OR NOT arg_SOURCES OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "umber_add_shaders takes a name, a PROFILE and SOURCES")
  endif()
  set(flags -T ${arg_PROFILE} ${arg_OPTIONS})
  if(arg_ENTRY)
    list(APPEND flags -E ${arg_ENTRY})
  endif()
  if(NOT arg_FORMAT OR arg_FORMAT STREQUAL "dxil")
    set(extension dxil)
  elseif(arg_FORMAT MATCHES "^(spirv|wgsl)$")
    string(REPLACE spirv spv extension ${arg_FORMAT})
    list(APPEND flags -${arg_FORMAT})
  else()
    message(FATAL_ERROR "FORMAT is dxil, spirv or wgsl, and not '${arg_FORMAT}'")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source STEM LAST_ONLY stem)
    set(output "${arg_OUTPUT_DIRECTORY}/${stem}.${extension}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "two of the SOURCES would both be compiled to ${output}")
    endif()
    add_custom_command(
      OUTPUT "${output}"
      COMMAND ${CMAKE_COMMAND} -E make_directory "${arg_OUTPUT_DIRECTORY}"
      COMMAND umber::command ${flags} "${source}" -Fo "${output}" -MD -MF "${output}.d"
      DEPENDS "${source}" umber::command
      DEPFILE "${output}.d"
      COMMENT "Compiling the shader ${stem}.${extension}"
      VERBATIM)
    list(APPEND outputs "${output}")
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${outputs})
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()

cmake_policy(POP)
