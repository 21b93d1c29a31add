# A user's project, which package_test.cmake builds against an installation or a repository.
cmake_minimum_required(VERSION 3.21)
project(user C)
if(REPOSITORY)
  # What engines set for their own code, and umber must withstand.
  include(GNUInstallDirs)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_C_VISIBILITY_PRESET hidden)
  add_compile_options(-ffast-math -Wcast-qual -Werror)
  file(WRITE ${CMAKE_BINARY_DIR}/own/base/arena.h "#error the parent's own")
  include_directories(${CMAKE_BINARY_DIR}/own)

  include(FetchContent)
  FetchContent_Declare(umber GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(umber)
else()
  find_package(umber 0.1 REQUIRED)
endif()

umber_add_shaders(shaders PROFILE ps_6_0 FORMAT spirv SOURCES "a shader.hlsl")
foreach(library umber shared)
  add_executable(with_${library} hot_reload.c)
  target_link_libraries(with_${library} PRIVATE umber::${library})
endforeach()

# A library of the user's that needs umber's can be exported.
add_library(exported STATIC hot_reload.c)
target_link_libraries(exported PUBLIC umber::umber)
install(TARGETS exported EXPORT user)
install(EXPORT user DESTINATION lib/cmake/user)
export(EXPORT user FILE user.cmake)
