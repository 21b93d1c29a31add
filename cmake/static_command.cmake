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

# Linux caches a file in pieces no larger than it was written in. The linker's are small, and mapping
# so many takes a seventh of a small compile, so the command is written once more.
find_program(UMBER_CP cp)
if(UMBER_CP)
  set(command $<TARGET_FILE:umber>)
  add_custom_command(TARGET umber POST_BUILD COMMAND ${UMBER_CP} ${command} ${command}.copy
                     COMMAND ${CMAKE_COMMAND} -E rename ${command}.copy ${command} VERBATIM)
endif()

if(UMBER_MUSL)
  include(${CMAKE_CURRENT_LIST_DIR}/musl_command.cmake)
endif()
if(NOT TARGET umber_musl_objects)
  include(${CMAKE_CURRENT_LIST_DIR}/glibc_command.cmake)
endif()
