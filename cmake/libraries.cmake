# The public libraries, umber::umber (static) and umber::shared. They export only umber_*.
include(GNUInstallDirs)
set(objects $<TARGET_OBJECTS:umber_objects>)

# An archive has no hidden symbols. Where the tools allow, its objects are joined and the internal
# names made local, which leaves them readable in a debugger. Elsewhere they get a prefix.
set(has_native_objects TRUE)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(has_native_objects FALSE)
endif()
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY AND has_native_objects)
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
  add_library(umber_static STATIC ${objects})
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

add_library(umber_shared SHARED ${objects})
file(GLOB public_headers CONFIGURE_DEPENDS include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(declarations "")
foreach(public_header IN LISTS public_headers)
  file(STRINGS ${public_header} lines REGEX "^[A-Za-z].*[ *]umber_[a-z0-9_]+\\(")
  list(APPEND declarations ${lines})
endforeach()
list(TRANSFORM declarations REPLACE "^.*(umber_[a-z0-9_]+)\\(.*$" "\\1")
list(FILTER declarations INCLUDE REGEX "^umber_")
export_only(umber_shared ${declarations})
if(WIN32)
  set_target_properties(umber_shared PROPERTIES ARCHIVE_OUTPUT_NAME umber_shared)
endif()
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION AND has_native_objects)
  # Only the command is worth a second round of optimisation.
  set_target_properties(umber_shared PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
  target_link_options(umber_shared PRIVATE -fno-lto)
endif()
set_target_properties(umber_shared PROPERTIES VERSION ${PROJECT_VERSION} EXPORT_NAME shared
                                              SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(umber_static PROPERTIES EXPORT_NAME umber)

foreach(library umber_static umber_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME umber LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${math_library})
endforeach()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT UMBER_INSTALL)
  set_target_properties(umber_shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
add_library(umber::umber ALIAS umber_static)
add_library(umber::shared ALIAS umber_shared)
