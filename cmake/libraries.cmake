# The public libraries, umber::umber (static) and umber::shared. They export only umber_*.
include(GNUInstallDirs)
set(objects $<TARGET_OBJECTS:umber_objects>)

# An archive has no hidden symbols. Where the tools allow, its objects are joined and the internal
# names made local, which leaves them readable in a debugger. Elsewhere they get a prefix, as they do
# where flags that are not ours may make objects for another processor, or for link-time optimisation.
set(has_native_objects TRUE)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(has_native_objects FALSE)
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND has_native_objects
   AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_C_FLAGS MATCHES "-m32|-flto")
  set(sealed ${CMAKE_CURRENT_BINARY_DIR}/umber${CMAKE_C_OUTPUT_EXTENSION})
  add_custom_command(
    OUTPUT ${sealed}
    COMMAND ${CMAKE_C_COMPILER} -r -nostdlib -fno-lto ${objects} -o ${sealed}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=umber_* --remove-section=.gnu.lto_*
            --remove-section=.gnu.debuglto_* ${sealed}
    DEPENDS umber_objects ${objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(umber_static STATIC ${sealed})
else()
  include(${CMAKE_CURRENT_LIST_DIR}/prefix.cmake)
  add_library(umber_static STATIC ${objects} ${empty_source})
endif()

# export_only(TARGET NAME...) hides all else in a shared library.
function(export_only target)
  if(WIN32)
    list(JOIN ARGN "\n" exports)
    file(CONFIGURE OUTPUT ${target}.def CONTENT "EXPORTS\n${exports}\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.def)
  elseif(APPLE)
    list(TRANSFORM ARGN PREPEND LINKER:-exported_symbol,_ OUTPUT_VARIABLE exports)
    target_link_options(${target} PRIVATE ${exports})
  else()
    file(CONFIGURE OUTPUT ${target}.map CONTENT "{ global: ${ARGN}; local: *; };\n")
    target_link_options(${target} PRIVATE
                        "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  endif()
endfunction()

set_target_properties(umber_static PROPERTIES EXPORT_NAME umber)
add_library(umber::umber ALIAS umber_static)
set(public_libraries umber_static)
if(UMBER_SHARED)
  include(${CMAKE_CURRENT_LIST_DIR}/shared_library.cmake)
  list(APPEND public_libraries umber_shared)
endif()

foreach(library IN LISTS public_libraries)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME umber LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${math_library})
endforeach()
