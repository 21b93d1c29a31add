# The work that profile.cmake counts: TRAINER compiles the tests in SHADERS, and counts into FOLDER.
file(GLOB stale_counts ${FOLDER}/*.gcda)
file(REMOVE ${FOLDER}/trained ${stale_counts})

# Code is laid out as it is first run, so a usual shader leads.
set(jobs "-T ps_6_0 \"${CMAKE_CURRENT_LIST_DIR}/../examples/tone_map.hlsl\"")
set(header "")
set(entries "")
file(GLOB_RECURSE shaders RELATIVE ${SHADERS} ${SHADERS}/*.hlsl)
list(FILTER shaders EXCLUDE REGEX "^diagnostics/")
foreach(shader IN LISTS shaders)
  file(STRINGS ${SHADERS}/${shader} flags REGEX "^//! flags ")
  file(STRINGS ${SHADERS}/${shader} stages REGEX "^//! compile ")
  list(TRANSFORM flags REPLACE "^//! flags " "")
  list(TRANSFORM stages REPLACE "^//! compile " "")
  list(TRANSFORM stages REPLACE " " " -E ")
  list(JOIN flags " " flags)
  if(NOT stages)
    set(stages cs_6_6)
  endif()
  foreach(stage IN LISTS stages)
    list(APPEND jobs "-T ${stage} ${flags} ${shader}")
  endforeach()

  file(STRINGS ${SHADERS}/${shader} oddities
       REGEX "//! (flags|compile|error)|vk::|#pragma|[ (]::")
  if(NOT oddities)
    string(MAKE_C_IDENTIFIER ${shader} name)
    string(APPEND header "namespace ${name} {\n#include <${shader}>\n}\n")
    list(APPEND entries ${name}::main)
  endif()
endforeach()

# An engine's shader is mostly headers that it makes little use of. So are these.
file(WRITE ${FOLDER}/engine.hlsl "${header}")
foreach(entry IN LISTS entries)
  list(APPEND jobs "-T cs_6_6 -E ${entry} -I . \"${FOLDER}/engine.hlsl\"")
endforeach()

# One target after another, which keeps each one's code together.
file(WRITE ${FOLDER}/jobs "")
foreach(target -spirv "" -wgsl)
  list(JOIN jobs " ${target}\n" lines)
  file(APPEND ${FOLDER}/jobs "${lines} ${target}\n")
endforeach()

execute_process(COMMAND ${TRAINER} INPUT_FILE ${FOLDER}/jobs WORKING_DIRECTORY ${SHADERS}
                COMMAND_ERROR_IS_FATAL ANY)
file(TOUCH ${FOLDER}/trained)
