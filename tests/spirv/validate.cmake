# Has Khronos's validator judge every module that the writer's test makes:
#   cmake -DWRITER=EXECUTABLE -DSPIRV_VAL=EXECUTABLE -DFOLDER=SCRATCH -P validate.cmake
cmake_minimum_required(VERSION 3.21)
file(REMOVE_RECURSE "${FOLDER}")
file(MAKE_DIRECTORY "${FOLDER}")
execute_process(COMMAND "${WRITER}" "${FOLDER}" COMMAND_ERROR_IS_FATAL ANY)

file(GLOB modules "${FOLDER}/*")
foreach(module IN LISTS modules)
  string(REGEX MATCH "[^ ]+$" environment "${module}")
  execute_process(COMMAND "${SPIRV_VAL}" --relax-block-layout --target-env ${environment} "${module}"
                  RESULT_VARIABLE status ERROR_VARIABLE said)
  if(NOT status EQUAL 0)
    message(SEND_ERROR "${module}\n${said}")
  endif()
endforeach()
