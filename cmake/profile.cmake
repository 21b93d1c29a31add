# Profile-guided optimisation. An instrumented library is built first and compiles the shader tests,
# and the real one is then compiled with its counts.
if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 11
   OR CMAKE_CROSSCOMPILING OR NOT UNIX)
  message(STATUS "Building without a profile, which needs a native Unix build by gcc 11 or later")
  return()
endif()

# gcc finds a source's counts by this name, so both builds of it must have the same one.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/profile)
file(MAKE_DIRECTORY ${folder})
foreach(source IN LISTS library_sources)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  string(MAKE_C_IDENTIFIER ${name} name)
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS -dumpbase ${folder}/${name})
endforeach()

add_executable(umber_instrumented EXCLUDE_FROM_ALL ${library_sources} tools/train.c)
set_target_properties(umber_instrumented PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF
                                                    RUNTIME_OUTPUT_DIRECTORY ${folder})
target_include_directories(umber_instrumented PRIVATE include src)
target_compile_options(umber_instrumented PRIVATE -fprofile-generate)
target_link_options(umber_instrumented PRIVATE -fprofile-generate)
target_link_libraries(umber_instrumented PRIVATE ${math_library})
add_dependencies(umber_instrumented umber_digest)

add_custom_command(
  OUTPUT ${folder}/trained
  COMMAND ${CMAKE_COMMAND} -DTRAINER=$<TARGET_FILE:umber_instrumented> -DFOLDER=${folder}
          -DSHADERS=${PROJECT_SOURCE_DIR}/tests/shaders -P ${CMAKE_CURRENT_LIST_DIR}/train.cmake
  DEPENDS umber_instrumented ${CMAKE_CURRENT_LIST_DIR}/train.cmake
  COMMENT "Profiling the compiler on the shader tests"
  VERBATIM)
add_custom_target(umber_profile DEPENDS ${folder}/trained)
foreach(objects IN LISTS object_libraries)
  add_dependencies(${objects} umber_profile)
  # Not -fprofile-use, which also unrolls and vectorises loops: a compiler's are short, and it only
  # grows and slows. Code that the tests do not reach is still optimised for speed, and a file of
  # tables has no counts.
  target_compile_options(${objects} PRIVATE -fbranch-probabilities -fprofile-reorder-functions
                         -fno-tree-vectorize -fprofile-partial-training -Wno-missing-profile)
  # Another C library's headers, or position-independent code, may give a function another shape than
  # the one that was counted. That may cost it speed, but must not stop the build.
  target_compile_options(${objects} PRIVATE -Wno-coverage-mismatch -fprofile-correction)
endforeach()
