# The stand-in for Microsoft's libdxcompiler: a client of include/, with two exports.
file(GLOB stand_in_sources CONFIGURE_DEPENDS dxcompiler/*.c)
add_library(umber_dxcompiler SHARED ${stand_in_sources})
set_target_properties(umber_dxcompiler PROPERTIES OUTPUT_NAME dxcompiler)
# As for the command, this is the archive that can be optimised at link time.
target_link_libraries(umber_dxcompiler PRIVATE umber_library)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(umber_dxcompiler PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
export_only(umber_dxcompiler DxcCreateInstance DxcCreateInstance2)

# Only the sources in dxc's own PDBs need zlib. Windows has none, so there it is linked in.
option(UMBER_ZLIB "Let the stand-in read dxc's PDBs, if zlib is installed" ON)
if(UMBER_ZLIB)
  set(ZLIB_USE_STATIC_LIBS ${WIN32})
  find_package(ZLIB)
endif()
if(UMBER_ZLIB AND ZLIB_FOUND)
  add_library(umber_zlib INTERFACE)
  target_compile_definitions(umber_zlib INTERFACE UMBER_HAS_ZLIB)
  target_link_libraries(umber_zlib INTERFACE ZLIB::ZLIB)
  target_link_libraries(umber_dxcompiler PRIVATE umber_zlib)
endif()

# Some programs open the validator's library too, so the same file has that name as well.
if(WIN32)
  set_target_properties(umber_dxcompiler PROPERTIES PREFIX "")
  target_link_libraries(umber_dxcompiler PRIVATE ole32 oleaut32)
  set(validator_name dxil.dll)
  set(make_validator copy $<TARGET_FILE:umber_dxcompiler>)
else()
  set(validator_name libdxil${CMAKE_SHARED_LIBRARY_SUFFIX})
  set(make_validator create_symlink $<TARGET_FILE_NAME:umber_dxcompiler>)
endif()
set(validator $<TARGET_FILE_DIR:umber_dxcompiler>/${validator_name})
add_custom_command(TARGET umber_dxcompiler POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E ${make_validator} ${validator} VERBATIM)

# Its folder is on no search path, so it never replaces or hides Microsoft's.
if(PROJECT_IS_TOP_LEVEL)
  set(stand_in_folder ${CMAKE_INSTALL_LIBDIR}/umber/dxcompiler)
  install(TARGETS umber_dxcompiler LIBRARY DESTINATION ${stand_in_folder}
          RUNTIME DESTINATION ${stand_in_folder} ARCHIVE DESTINATION ${stand_in_folder})
  install(FILES ${validator} DESTINATION ${stand_in_folder})
endif()

if(PROJECT_IS_TOP_LEVEL AND UNIX)
  add_executable(dxcompiler_bench bench/dxcompiler.c)
  set_target_properties(dxcompiler_bench PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_include_directories(dxcompiler_bench PRIVATE dxcompiler)
  target_link_libraries(dxcompiler_bench PRIVATE umber::shared Threads::Threads ${CMAKE_DL_LIBS})
endif()
