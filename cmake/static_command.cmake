# Links the command statically. Loading shared libraries and relocating would take longer than
# compiling a small shader.
include(CheckLinkerFlag)
check_linker_flag(C "-static;-no-pie" UMBER_CAN_LINK_STATICALLY)
if(NOT UMBER_CAN_LINK_STATICALLY)
  return()
endif()
target_link_options(umber PRIVATE -static -no-pie)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# Even the mapping of a segment shows, so code and constants share one.
target_link_options(umber PRIVATE LINKER:-z,noseparate-code)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Only the shared library needs the objects to be position-independent.
  target_link_options(umber PRIVATE -fno-pic)
endif()

if(UMBER_MUSL)
  include(${CMAKE_CURRENT_LIST_DIR}/musl_command.cmake)
endif()
