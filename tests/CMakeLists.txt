# The judges, where tools/setup.sh puts them. Without one, its tests fail and the rest still builds.
set(UMBER_JUDGES "$ENV{HOME}/.cache/umber/judges" CACHE PATH "Where the tests' judges are")
find_program(SPIRV_VAL spirv-val HINTS ${UMBER_JUDGES}/bin)
find_program(PYTHON NAMES python3 python HINTS ${UMBER_JUDGES}/bin)
find_path(VULKAN_HEADERS vulkan/vulkan.h HINTS ${UMBER_JUDGES}/include)
find_library(VULKAN_LOADER NAMES vulkan vulkan-1 HINTS ${UMBER_JUDGES}/lib)

# Each unit/NAME_test.c is a program that returns non-zero on failure.
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE umber_library Threads::Threads)
  if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # Optimising the whole library again for each test would take minutes.
    set_target_properties(${name} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    target_link_options(${name} PRIVATE -fno-lto)
  endif()
  add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
target_sources(spirv_write_test PRIVATE ir/parse.c)

# The lexer once more, as other processors and compilers have it.
file(GLOB lexer_sources CONFIGURE_DEPENDS ../src/base/*.c ../src/hlsl/pp/lexer.c)
add_executable(portable_lexer_test unit/lexer_test.c ${lexer_sources})
target_include_directories(portable_lexer_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(portable_lexer_test PRIVATE UMBER_PORTABLE_SCAN)
target_link_libraries(portable_lexer_test PRIVATE ${math_library})
add_test(NAME unit/portable_lexer_test COMMAND portable_lexer_test)

# Each command/NAME_test.cmake runs the command as a user would.
file(GLOB command_scripts CONFIGURE_DEPENDS command/*_test.cmake)
foreach(script IN LISTS command_scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME command/${name}
           COMMAND ${CMAKE_COMMAND} -DUMBER=$<TARGET_FILE:umber> -DSCRIPT=${script}
                   -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/command/${name}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/command/harness.cmake)
endforeach()

file(GLOB command_scripts CONFIGURE_DEPENDS command/*_test.py)
foreach(script IN LISTS command_scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME command/${name} COMMAND ${PYTHON} ${script} $<TARGET_FILE:umber>)
endforeach()

add_test(NAME debugger/values
         COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/debugger/values_test.py $<TARGET_FILE:umber>)

# Each ir/NAME.ir names passes, and holds a module and what they must make of it.
add_executable(umber-ir ir/umber_ir.c ir/parse.c)
add_executable(passes_test ir/passes_test.c ir/generate.c ir/generate_floats.c ir/generate_integers.c
               ir/interpret.c ir/parse.c)
add_executable(list_rows tables/list_rows.c)
foreach(program umber-ir passes_test list_rows)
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

# Each validator/NAME.spvasm is a valid module, and changes to it with the errors that they give.
file(GLOB validator_files CONFIGURE_DEPENDS validator/*.spvasm)
foreach(file IN LISTS validator_files)
  get_filename_component(name ${file} NAME_WE)
  add_test(NAME validator/${name} COMMAND spirv_validate_test ${file})
endforeach()

add_test(NAME spirv/validate WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
         COMMAND ${CMAKE_COMMAND} -DWRITER=$<TARGET_FILE:spirv_write_test>
                 -DSPIRV_VAL=${SPIRV_VAL} -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/spirv
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/spirv/validate.cmake)

add_test(NAME spirv/tables_are_fresh
         COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/tools/generate_spirv_tables.py
                 ${UMBER_JUDGES}/grammars/include/spirv/unified1 --check)

# Each shaders/GROUP/NAME.hlsl states its inputs, and its results or diagnostics.
set(executor vulkan-executor)
if(VULKAN_HEADERS AND VULKAN_LOADER)
  file(GLOB executor_sources CONFIGURE_DEPENDS runner/vulkan/*.c)
  add_executable(vulkan-executor ${executor_sources})
  target_include_directories(vulkan-executor SYSTEM PRIVATE ${VULKAN_HEADERS})
  target_link_libraries(vulkan-executor PRIVATE ${VULKAN_LOADER})
  # The driver that it loads is not ours to sanitize.
  set_target_properties(vulkan-executor PROPERTIES LINK_OPTIONS "")
  if(UMBER_SANITIZE)
    target_compile_options(vulkan-executor PRIVATE -fno-sanitize=all)
  endif()
  set(executor $<TARGET_FILE:vulkan-executor>)
endif()
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} shaders/*.hlsl)
foreach(shader IN LISTS shaders)
  string(REGEX REPLACE "[.]hlsl$" "" name ${shader})
  add_test(NAME ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${PYTHON} runner/run.py --compiler $<TARGET_FILE:umber> --executor ${executor}
                   --judges ${UMBER_JUDGES} ${shader})
endforeach()

add_test(NAME tables/rows_are_tested
         COMMAND ${PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/tables/rows_are_tested.py
                 $<TARGET_FILE:list_rows> $<TARGET_FILE:umber>)

if(CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_SYSTEM_NAME STREQUAL "Linux"
   AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  add_test(NAME package
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DNM=${CMAKE_NM}
                   -DGENERATOR=${CMAKE_GENERATOR}
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.cmake)
endif()

if(TARGET umber-lsp)
  add_subdirectory(lsp)
endif()

if(NOT EXISTS ${UMBER_JUDGES}/conda-meta)
  include(older_judges.cmake)
endif()

if(UMBER_FUZZ)
  add_subdirectory(fuzz)
endif()
