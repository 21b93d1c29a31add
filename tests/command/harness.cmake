# Runs one script of command tests in an empty folder:
#   cmake -DUMBER=EXECUTABLE -DFOLDER=SCRATCH -DSCRIPT=NAME_test.cmake -P harness.cmake
cmake_minimum_required(VERSION 3.21)
file(REMOVE_RECURSE "${FOLDER}")
file(MAKE_DIRECTORY "${FOLDER}")

function(given name text)
  file(WRITE "${FOLDER}/${name}" "${text}")
endfunction()

# umber(ARGUMENT... [STATUS N] [STDIN FILE] [PRINTS REGEX] [SAYS REGEX])
# PRINTS matches standard output, and SAYS standard error. The default status is 0.
function(umber)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "STATUS;STDIN;PRINTS;SAYS" "")
  if(NOT DEFINED arg_STATUS)
    set(arg_STATUS 0)
  endif()
  if(DEFINED arg_STDIN)
    set(input INPUT_FILE "${FOLDER}/${arg_STDIN}")
  endif()
  execute_process(COMMAND "${UMBER}" ${arg_UNPARSED_ARGUMENTS} WORKING_DIRECTORY "${FOLDER}"
                  ${input} RESULT_VARIABLE status OUTPUT_VARIABLE printed ERROR_VARIABLE said)
  if(NOT status STREQUAL arg_STATUS OR NOT "${printed}\n" MATCHES "${arg_PRINTS}"
     OR NOT "${said}\n" MATCHES "${arg_SAYS}")
    message(SEND_ERROR "umber ${ARGV}\nstatus: ${status}\noutput: ${printed}\nerrors: ${said}")
  endif()
endfunction()

function(expect_file name expected)
  file(READ "${FOLDER}/${name}" actual)
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "${name} holds\n${actual}\nand not\n${expected}")
  endif()
endfunction()

function(expect_same_files first second)
  file(SHA256 "${FOLDER}/${first}" expected)
  file(SHA256 "${FOLDER}/${second}" actual)
  if(NOT actual STREQUAL expected)
    message(SEND_ERROR "${second} differs from ${first}")
  endif()
endfunction()

function(expect_no_file pattern)
  file(GLOB found "${FOLDER}/${pattern}")
  if(found)
    message(SEND_ERROR "${found} should not exist")
  endif()
endfunction()

include("${SCRIPT}")
