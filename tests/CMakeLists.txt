# Each unit/NAME_test.c is a program that returns non-zero on failure.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE umber_library)
  if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # Optimising the whole library again for each test would take minutes.
    set_target_properties(${name} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_link_options(${name} PRIVATE -fno-lto)
  endif()
  add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

# Each command/NAME_test.cmake runs the command as a user would.
file(GLOB command_scripts CONFIGURE_DEPENDS command/*_test.cmake)
foreach(script IN LISTS command_scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME command/${name}
           COMMAND ${CMAKE_COMMAND} -DUMBER=$<TARGET_FILE:umber> -DSCRIPT=${script}
                   -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/command/${name}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/command/harness.cmake)
endforeach()

# Each ir/NAME.ir names passes, and holds a module and what they must make of it.
add_executable(umber-ir ir/umber_ir.c)
add_executable(passes_test ir/passes_test.c ir/generate.c ir/interpret.c)
foreach(program umber-ir passes_test)
  target_include_directories(${program} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${program} PRIVATE umber_library)
  if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set_target_properties(${program} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_link_options(${program} PRIVATE -fno-lto)
  endif()
endforeach()
add_test(NAME ir/random_programs COMMAND passes_test)
file(GLOB ir_files CONFIGURE_DEPENDS ir/*.ir)
foreach(file IN LISTS ir_files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME ir/${name} COMMAND umber-ir --check ${file})
endforeach()

find_program(SPIRV_VAL spirv-val)
if(SPIRV_VAL)
  add_test(NAME spirv/validate WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -DWRITER=$<TARGET_FILE:spirv_write_test>
                   -DSPIRV_VAL=${SPIRV_VAL} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/spirv
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/spirv/validate.cmake)
endif()
