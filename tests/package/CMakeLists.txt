# A user's project, built against an installation by package_test.cmake.
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(umber 0.1 REQUIRED)

umber_add_shaders(shaders PROFILE ps_6_0 FORMAT spirv SOURCES "${SHADER}")
foreach(library umber shared)
  add_executable(with_${library} "${EXAMPLE}")
  target_link_libraries(with_${library} PRIVATE umber::${library})
endforeach()
