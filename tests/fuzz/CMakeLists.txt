# Each NAME_fuzz.c is a libFuzzer target; the other files are what they share.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
file(GLOB shared CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM shared ${targets})

# The stand-in's reflection reads what the library gives it of hostile bytes.
file(GLOB reflection CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/dxcompiler/reflection*.c)
add_library(fuzz_reflection STATIC ${reflection} ${PROJECT_SOURCE_DIR}/dxcompiler/heap.c
                                   ${PROJECT_SOURCE_DIR}/dxcompiler/object.c)
target_include_directories(fuzz_reflection PUBLIC ${PROJECT_SOURCE_DIR}/dxcompiler)
target_link_libraries(fuzz_reflection PUBLIC umber_library)

# The fuzzer is to explore the library, and not these.
add_compile_options(-fno-sanitize=fuzzer-no-link)
add_library(fuzz_shared STATIC ${shared})
target_include_directories(fuzz_shared PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_shared PUBLIC fuzz_reflection umber_library)

foreach(source IN LISTS targets)
  get_filename_component(program ${source} NAME_WE)
  string(REGEX REPLACE "_fuzz$" "" name ${program})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE fuzz_shared)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz/${name} COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/tools/fuzz.py ${name}
                                     --build ${PROJECT_BINARY_DIR} --fresh -seed=1 -runs=2000)
endforeach()
