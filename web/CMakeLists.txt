# The package's two WebAssembly programs, for Emscripten: web/build.sh runs this.
cmake_minimum_required(VERSION 3.21)
project(umber_web LANGUAGES C)
get_filename_component(root ${PROJECT_SOURCE_DIR} DIRECTORY)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
include_directories(${root}/include)
add_compile_definitions(NDEBUG)
add_compile_options(-Os -fno-unroll-loops -Wall -Wextra -Werror
                    -ffp-contract=off -sSUPPORT_LONGJMP=wasm)
# A call needs at most 512 KB of stack, and a callback may start another.
add_link_options(-sSUPPORT_LONGJMP=wasm -sSTACK_SIZE=2MB -sALLOW_MEMORY_GROWTH -O1 -sASSERTIONS=0
                 LINKER:--strip-debug)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS ${root}/src/*.c)
file(GLOB_RECURSE library_headers CONFIGURE_DEPENDS ${root}/include/*.h ${root}/src/*.h
     ${root}/src/*.def)
set(digest ${PROJECT_BINARY_DIR}/umber_digest.h)
add_custom_command(OUTPUT ${digest} COMMAND ${CMAKE_COMMAND} -DHEADER=${digest} -P
                   ${root}/cmake/digest.cmake DEPENDS ${library_sources} ${library_headers} VERBATIM)
add_library(library OBJECT ${library_sources} ${digest})
target_include_directories(library PRIVATE ${root}/src ${PROJECT_BINARY_DIR})
target_compile_definitions(library PRIVATE UMBER_HAS_DIGEST)

# A test holds the module within 600 KB, and these take little of a compile's time. Link-time
# optimisation would make it larger.
set(cold ${library_sources})
list(FILTER cold INCLUDE REGEX
     "/src/((driver|reflect|hlsl/analysis|dxil/container|.*/read)/|.*(debug|listing|print))")
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS -Oz)

# umber.wasm has none of Emscripten's JavaScript: src/machine.ts loads it, and src/exports.ts says
# what it exports.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/exports.ts)
file(STRINGS src/exports.ts exports REGEX "^  [a-z_]+[(]")
list(TRANSFORM exports REPLACE "^  ([a-z_]+).*" "_\\1")
list(JOIN exports "," exports)
add_executable(module wasm/module.c)
set_target_properties(module PROPERTIES SUFFIX .wasm)
target_link_libraries(module PRIVATE library)
target_link_options(module PRIVATE --no-entry -sSTANDALONE_WASM -sGLOBAL_BASE=1024
                    -sEXPORTED_FUNCTIONS=${exports})
# Not by linking with -Os, for which Emscripten gives a flag that conda-forge's wasm-opt lacks.
add_custom_command(OUTPUT umber.wasm DEPENDS module VERBATIM
                   COMMAND wasm-opt -Os --low-memory-unused --zero-filled-memory
                           --strip-producers --strip-target-features module.wasm -o umber.wasm)
add_custom_target(small_module ALL DEPENDS umber.wasm)

# The native command's own sources, on Node's file system. Nobody downloads it with a page, so it is
# not worth the time that wasm-opt would take.
file(GLOB command_sources CONFIGURE_DEPENDS ${root}/cli/*.c)
add_executable(command ${command_sources} wasm/command.c)
set_target_properties(command PROPERTIES SUFFIX .cjs)
target_link_libraries(command PRIVATE library)
target_link_options(command PRIVATE -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME)
