# Installs the build, and uses the installation as a stranger would:
#   cmake -DBUILD=FOLDER -DFOLDER=SCRATCH -DNM=nm -DGENERATOR=NAME -P package_test.cmake
cmake_minimum_required(VERSION 3.21)
file(REMOVE_RECURSE "${FOLDER}")
file(WRITE "${FOLDER}/a shader.hlsl" "#include \"level.h\"\nfloat main() : SV_Target { return LEVEL; }")
file(WRITE "${FOLDER}/level.h" "#define LEVEL 1.25")

function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY "${FOLDER}" INPUT_FILE /dev/null
                  OUTPUT_VARIABLE printed ERROR_VARIABLE said RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGV}\n${printed}\n${said}")
  endif()
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

function(expect_printed pattern)
  if(NOT printed MATCHES "${pattern}")
    message(SEND_ERROR "expected ${pattern} in\n${printed}")
  endif()
endfunction()

run(${CMAKE_COMMAND} --install "${BUILD}" --prefix installed --strip)
run(${CMAKE_COMMAND} -S "${CMAKE_CURRENT_LIST_DIR}" -B user -G "${GENERATOR}"
    "-DCMAKE_PREFIX_PATH=${FOLDER}/installed" "-DSHADER=${FOLDER}/a shader.hlsl"
    "-DEXAMPLE=${CMAKE_CURRENT_LIST_DIR}/../../examples/hot_reload.c")
run(${CMAKE_COMMAND} --build user)
foreach(program with_umber with_shared)
  run(user/${program} -T ps_6_0 "a shader.hlsl")
  expect_printed("^loaded [0-9]+ bytes")
endforeach()

# A changed header rebuilds the shader. File systems may keep times only to the second.
run(${CMAKE_COMMAND} -E sleep 1)
file(WRITE "${FOLDER}/level.h" "#define LEVEL 2.75")
run(${CMAKE_COMMAND} --build user)
run(installed/bin/umber dis "user/shaders/a shader.spv")
expect_printed("2.75")

file(GLOB_RECURSE static "${FOLDER}/installed/*/libumber.a")
file(GLOB_RECURSE shared "${FOLDER}/installed/*/libumber.so")
foreach(symbols "--extern-only;${static}" "--dynamic;${shared}")
  run(${NM} --defined-only ${symbols})
  expect_printed(" T umber_compile\n")
  string(REGEX REPLACE "[0-9a-f]+ T umber_[a-z_]+\n" "" others "${printed}")
  if(others MATCHES "[0-9a-f]+ [A-Za-z] ")
    message(SEND_ERROR "a library exports more than umber_*:\n${others}")
  endif()
endforeach()

file(SIZE "${shared}" size)
message(STATUS "The stripped library has ${size} bytes")
if(size GREATER 2000000)
  message(SEND_ERROR "the library is larger than 2 MB")
endif()
