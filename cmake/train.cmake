# The work that profile.cmake counts: UMBER compiles the tests in SHADERS, and counts into FOLDER.
file(GLOB stale_counts ${FOLDER}/*.gcda)
file(REMOVE ${FOLDER}/trained ${FOLDER}/jobs ${stale_counts})

# Compiles for each target, and adds the same to the batch. A refusal does no harm.
function(train flags)
  foreach(target "" -spirv -wgsl)
    set(job "${flags} ${target} -Fo /dev/null")
    file(APPEND ${FOLDER}/jobs "${job}\n")
    separate_arguments(job UNIX_COMMAND "${job}")
    execute_process(COMMAND ${UMBER} ${job} WORKING_DIRECTORY ${SHADERS} ERROR_QUIET)
  endforeach()
endfunction()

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
    train("-T ${stage} ${flags} ${shader}")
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
  train("-T cs_6_6 -E ${entry} -I . \"${FOLDER}/engine.hlsl\"")
endforeach()

execute_process(COMMAND ${UMBER} batch -j1 ${FOLDER}/jobs WORKING_DIRECTORY ${SHADERS}
                OUTPUT_QUIET ERROR_QUIET)
file(TOUCH ${FOLDER}/trained)
