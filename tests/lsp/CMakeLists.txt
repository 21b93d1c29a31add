# The language server, with real clients: Microsoft's library for the protocol, and Neovim.
find_program(NODE node)
find_program(NEOVIM nvim HINTS ${UMBER_JUDGES}/nvim/bin)

file(GLOB scripts CONFIGURE_DEPENDS *_test.mjs)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME lsp/${name} COMMAND ${NODE} ${script} $<TARGET_FILE:umber-lsp> ${UMBER_JUDGES})
endforeach()

add_test(NAME lsp/neovim_test
         COMMAND ${NEOVIM} --clean --headless -n -l ${CMAKE_CURRENT_SOURCE_DIR}/neovim_test.lua
                 $<TARGET_FILE_DIR:umber-lsp> ${PROJECT_SOURCE_DIR}/editors/neovim/umber.lua)

# Both clients come with the other judges from conda-forge and npm.
if(NOT EXISTS ${UMBER_JUDGES}/conda-meta)
  get_directory_property(tests TESTS)
  set_tests_properties(${tests} PROPERTIES DISABLED ON)
endif()
