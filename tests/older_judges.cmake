# Without conda-forge, tools/setup.sh installs Debian 12's judges. This disables the tests that are
# beyond them; tests/runner leaves out Dawn, which does not start on that lavapipe.
set(beyond
    spirv/tables_are_fresh # newer grammars
    spirv/validate # newer extensions
    shaders/wgsl/.* # Dawn
    shaders/resources/descriptor_heap # arrays of descriptors, indexed at run time
)
list(JOIN beyond "|" beyond)

# A shader is skipped if that spirv-val says that it does not know one of its extensions.
set(unknown "Invalid [a-z ]+ operand: [0-9]+|Capability [A-Za-z0-9]+ is not allowed by Vulkan")

get_directory_property(tests TESTS)
foreach(test IN LISTS tests)
  set(needs_newer_stage "")
  if(test MATCHES "^shaders/")
    file(STRINGS ${test}.hlsl needs_newer_stage REGEX "^//! (mesh|scene|trace) ")
    set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION
                         "spirv-val ended with 1:.error: line [0-9]+: (${unknown})")
  endif()
  if(needs_newer_stage OR test MATCHES "^(${beyond})$")
    set_tests_properties(${test} PROPERTIES DISABLED ON)
  endif()
endforeach()
