# What a parent sets for its own code reaches umber's folder too. This undoes what would break the
# compiler or change its results, and keeps the rest, such as the processor and the sanitizers.
set(CMAKE_UNITY_BUILD OFF) # the files' private names would clash
set(CMAKE_MACOSX_BUNDLE OFF)
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")
if(NOT MSVC)
  # Fast mathematics would fold constants wrongly, and hidden functions cannot be exported.
  add_compile_options(-fno-fast-math -fvisibility=default)
  if(NOT UMBER_WERROR)
    add_compile_options(-w) # the parent may ask for more warnings, and make them errors
  endif()
endif()

# With no build type, the compiler would be several times slower.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/O2,-O2>)
  add_compile_definitions(NDEBUG)
endif()
