# Without conda-forge, tools/setup.sh installs Debian 12's judges. This disables the tests that are
# beyond them; tests/runner leaves out Dawn, which does not start on that lavapipe.
set(beyond
    spirv/tables_are_fresh # newer grammars
    spirv/validate # newer extensions
    shaders/wgsl/.* # Dawn
    shaders/resources/descriptor_heap # arrays of descriptors, indexed at run time
    shaders/rows/.* # newer extensions and features
    shaders/intrinsics/quads # SPV_KHR_compute_shader_derivatives
)
list(JOIN beyond "|" beyond)

get_directory_property(tests TESTS)
foreach(test IN LISTS tests)
  set(needs_newer_stage "")
  if(test MATCHES "^shaders/")
    file(STRINGS ${test}.hlsl needs_newer_stage REGEX "^//! (mesh|scene|trace) ")
  endif()
  if(needs_newer_stage OR test MATCHES "^(${beyond})$")
    set_tests_properties(${test} PROPERTIES DISABLED ON)
  endif()
endforeach()
