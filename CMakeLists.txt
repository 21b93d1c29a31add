cmake_minimum_required(VERSION 3.21)
file(STRINGS include/umber.h version REGEX "^#define UMBER_VERSION ")
string(REGEX MATCH "[0-9.]+" version ${version})
project(umber VERSION ${version} LANGUAGES C)

option(UMBER_LTO "Optimise at link time" OFF)
option(UMBER_PROFILE "Optimise by a profile, for which the sources are compiled twice" OFF)
option(UMBER_SHARED "Build the shared library and the stand-in for libdxcompiler" ON)
option(UMBER_STATIC_COMMAND "Link the command statically where the platform allows"
       ${PROJECT_IS_TOP_LEVEL})
option(UMBER_MUSL "Link a static command with musl, where it is installed" OFF)
option(UMBER_WERROR "Treat compiler warnings as errors" OFF)
option(UMBER_FUZZ "Instrument the library for libFuzzer, which needs clang" OFF)
option(UMBER_INSTALL "Install umber, as a parent's install(EXPORT) needs" ON)
option(UMBER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(UMBER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/subproject.cmake)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(MSVC)
  add_compile_options(/W3 /utf-8 /experimental:c11atomics /fp:strict $<$<BOOL:${UMBER_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  # Fused multiply-adds would make folded constants depend on the host.
  add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${UMBER_WERROR}>:-Werror>)
  add_compile_options($<$<CONFIG:Release>:-O2>) # -O3 makes the library a fifth larger
  # The extra precision of 32-bit x86's old floating-point unit would change constants too.
  include(CheckSymbolExists)
  check_symbol_exists(__i386__ "" UMBER_IS_I386)
  add_compile_options("$<$<BOOL:${UMBER_IS_I386}>:-msse2;-mfpmath=sse>")
endif()

if(UMBER_SANITIZE)
  add_compile_options(-fsanitize=${UMBER_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(UMBER_SANITIZED)
  add_link_options(-fsanitize=${UMBER_SANITIZE})
endif()

if(UMBER_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(UMBER_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
# The command and the tests see all their symbols; other programs get libraries that hide most.
add_library(umber_objects OBJECT ${library_sources})
set_target_properties(umber_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(umber_objects PRIVATE include src)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  target_compile_options(umber_objects PRIVATE -fno-semantic-interposition)
  if(CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    # Keeps the objects usable without link-time optimisation.
    target_compile_options(umber_objects PRIVATE -ffat-lto-objects)
  endif()
endif()
set(math_library $<$<BOOL:${UNIX}>:m>)

# Xcode makes no library of objects alone.
set(empty_source ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
file(CONFIGURE OUTPUT ${empty_source} CONTENT "typedef int Nothing;\n")

add_library(umber_library STATIC $<TARGET_OBJECTS:umber_objects> ${empty_source})
set_target_properties(umber_library PROPERTIES OUTPUT_NAME umber_internal)
target_include_directories(umber_library PUBLIC include)
target_link_libraries(umber_library PRIVATE ${math_library})
include(cmake/digest.cmake)
include(cmake/libraries.cmake)
find_package(Threads REQUIRED)
if(UMBER_SHARED)
  include(cmake/dxcompiler.cmake)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(umber ${command_sources})
target_link_options(umber PRIVATE $<$<BOOL:${MINGW}>:-municode>) # for wmain

set(object_libraries umber_objects)
set(command_library umber_library)
if(UMBER_STATIC_COMMAND AND NOT UMBER_SANITIZE AND NOT MSVC AND NOT APPLE)
  include(cmake/static_command.cmake)
endif()
target_link_libraries(umber PRIVATE ${command_library} Threads::Threads)

if(UMBER_PROFILE)
  include(cmake/profile.cmake)
endif()

add_executable(umber::command ALIAS umber)
include(cmake/umber_add_shaders.cmake)

if(PROJECT_IS_TOP_LEVEL)
  add_executable(hot_reload examples/hot_reload.c)
  target_link_libraries(hot_reload PRIVATE umber::umber)
  add_subdirectory(lsp)
endif()

if(UMBER_INSTALL)
  include(cmake/install.cmake)
endif()

if(UMBER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests/dxcompiler)
  # The others run the command from scripts, which an emulator cannot serve.
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tests)
  endif()
endif()
