cmake_minimum_required(VERSION 3.21)
project(umber VERSION 0.1.0 LANGUAGES C)

option(UMBER_LTO "Optimise at link time" OFF)
option(UMBER_STATIC_COMMAND "Link the command statically where the platform allows" ON)
option(UMBER_WERROR "Treat compiler warnings as errors" OFF)
option(UMBER_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
set(UMBER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

if(MSVC)
  add_compile_options(/W3 /utf-8 /experimental:c11atomics /fp:strict $<$<BOOL:${UMBER_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  # Fused multiply-adds would make folded constants depend on the host.
  add_compile_options(-Wall -Wextra -ffp-contract=off $<$<BOOL:${UMBER_WERROR}>:-Werror>)
endif()

if(UMBER_SANITIZE)
  add_compile_options(-fsanitize=${UMBER_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(UMBER_SANITIZED)
  add_link_options(-fsanitize=${UMBER_SANITIZE})
endif()

if(UMBER_LTO)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(umber_library STATIC ${library_sources})
add_library(umber::umber ALIAS umber_library)
set_target_properties(umber_library PROPERTIES OUTPUT_NAME umber)
target_include_directories(umber_library PUBLIC include PRIVATE src)
if(UNIX)
  target_link_libraries(umber_library PRIVATE m)
endif()
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # Keeps the archive usable by programs that are linked without link-time optimisation.
  target_compile_options(umber_library PRIVATE -ffat-lto-objects)
endif()

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(umber ${command_sources})
find_package(Threads REQUIRED)
target_link_libraries(umber PRIVATE umber_library Threads::Threads)

# Loading shared libraries and relocating would take longer than compiling a small shader.
if(UMBER_STATIC_COMMAND AND NOT UMBER_SANITIZE AND NOT MSVC AND NOT APPLE)
  include(CheckLinkerFlag)
  check_linker_flag(C "-static;-no-pie" UMBER_CAN_LINK_STATICALLY)
  if(UMBER_CAN_LINK_STATICALLY)
    target_link_options(umber PRIVATE -static -no-pie)
  endif()
endif()

if(UMBER_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
