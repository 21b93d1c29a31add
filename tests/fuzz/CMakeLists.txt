# Each NAME_fuzz.c is a libFuzzer target; the other files are what they share.
file(GLOB targets CONFIGURE_DEPENDS *_fuzz.c)
file(GLOB shared CONFIGURE_DEPENDS *.c)
list(REMOVE_ITEM shared ${targets})

# The fuzzer is to explore the library, and not these.
add_compile_options(-fno-sanitize=fuzzer-no-link)
add_library(fuzz_shared STATIC ${shared})
target_include_directories(fuzz_shared PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fuzz_shared PUBLIC umber_library)

foreach(source IN LISTS targets)
  get_filename_component(program ${source} NAME_WE)
  string(REGEX REPLACE "_fuzz$" "" name ${program})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE fuzz_shared)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  add_test(NAME fuzz/${name} COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/tools/fuzz.py ${name}
                                     --build ${PROJECT_BINARY_DIR} --fresh -seed=1 -runs=2000)
endforeach()
