# The language server, which is the only part that needs a JSON library.
find_path(JANSSON_HEADERS jansson.h)
find_library(JANSSON_LIBRARY NAMES libjansson.a jansson) # linked in, so that packages need none
if(NOT JANSSON_HEADERS OR NOT JANSSON_LIBRARY)
  message(STATUS "umber-lsp is left out, since jansson was not found (libjansson-dev on Debian)")
  return()
endif()

file(GLOB server_sources CONFIGURE_DEPENDS *.c)
add_executable(umber-lsp ${server_sources})
target_include_directories(umber-lsp SYSTEM PRIVATE ${JANSSON_HEADERS})
target_link_libraries(umber-lsp PRIVATE umber::umber ${JANSSON_LIBRARY})
set_target_properties(umber-lsp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(UMBER_INSTALL)
  install(TARGETS umber-lsp)
endif()
