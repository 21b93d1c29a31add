# Each NAME_test.c is a client of the stand-in, which it loads by its path.
if(NOT TARGET umber_dxcompiler)
  return()
endif()
file(GLOB programs CONFIGURE_DEPENDS *_test.c)
file(GLOB shared CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM shared ${programs})
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

add_library(dxcompiler_client STATIC ${shared})
target_include_directories(dxcompiler_client PUBLIC . ${PROJECT_SOURCE_DIR}/dxcompiler)
target_link_libraries(dxcompiler_client PUBLIC Threads::Threads ${CMAKE_DL_LIBS} ${math_library})
if(TARGET umber_zlib)
  target_link_libraries(dxcompiler_client PUBLIC umber_zlib)
endif()
add_custom_target(dxcompiler_tests)
add_dependencies(dxcompiler_tests umber_dxcompiler)

foreach(source IN LISTS programs)
  get_filename_component(name ${source} NAME_WE)
  add_executable(dxcompiler_${name} ${source})
  target_link_libraries(dxcompiler_${name} PRIVATE dxcompiler_client)
  add_dependencies(dxcompiler_tests dxcompiler_${name})
  add_test(NAME dxcompiler/${name} COMMAND dxcompiler_${name} $<TARGET_FILE:umber_dxcompiler>)
endforeach()

add_test(NAME dxcompiler/as_the_validator
         COMMAND dxcompiler_containers_test $<TARGET_FILE_DIR:umber_dxcompiler>/${validator_name})
