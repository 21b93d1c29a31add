# Gets umber by each way that a stranger would, outside the checkout, and compiles a shader with it:
#   cmake -DBUILD=FOLDER -DNM=nm -DGENERATOR=NAME -P package_test.cmake
# After a failure, the folder that it worked in is kept.
cmake_minimum_required(VERSION 3.21)
get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
execute_process(COMMAND mktemp -d OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
file(COPY "${CMAKE_CURRENT_LIST_DIR}/CMakeLists.txt" "${root}/examples/hot_reload.c"
     DESTINATION "${folder}")
file(WRITE "${folder}/a shader.hlsl" "#include \"level.h\"\nfloat main() : SV_Target { return LEVEL; }")

function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY "${folder}" INPUT_FILE /dev/null
                  OUTPUT_VARIABLE printed ERROR_VARIABLE said RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "in ${folder}: ${ARGV}\n${printed}\n${said}")
  endif()
  set(printed "${printed}" PARENT_SCOPE)
endfunction()

# expect(REGEX COMMAND...)
function(expect pattern)
  run(${ARGN})
  if(NOT printed MATCHES "${pattern}")
    message(FATAL_ERROR "in ${folder}: ${ARGN} did not print ${pattern}, but\n${printed}")
  endif()
endfunction()

function(expect_example_works)
  expect("^loaded [0-9]+ bytes" ${ARGV} -T ps_6_0 "a shader.hlsl")
endfunction()

# check_project(BINARY_FOLDER CMAKE_FLAG...)
function(check_project binary)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  file(WRITE "${folder}/level.h" "#define LEVEL 1.25")
  run(${CMAKE_COMMAND} -S . -B ${binary} -G "${GENERATOR}" ${ARGN})
  run(${CMAKE_COMMAND} --build ${binary} --parallel ${cores})
  expect_example_works(${binary}/with_umber)
  expect_example_works(${binary}/with_shared)
  # A changed header rebuilds the shader. File systems may keep times only to the second.
  run(${CMAKE_COMMAND} -E sleep 1)
  file(WRITE "${folder}/level.h" "#define LEVEL 2.75")
  run(${CMAKE_COMMAND} --build ${binary})
  expect("2.75" installed/bin/umber dis "${binary}/shaders/a shader.spv")
endfunction()

function(check_installation prefix)
  foreach(name umber.h umber_reflection.h umber_analysis.h libumber.a libumber.so umber-config.cmake
               umber.pc umber.1 command.md LICENSE spirv-headers.txt libdxcompiler.so libdxil.so)
    file(GLOB_RECURSE found "${folder}/${prefix}/*/${name}")
    if(NOT found)
      message(FATAL_ERROR "${folder}/${prefix} lacks ${name}")
    endif()
  endforeach()
  file(GLOB_RECURSE c_library "${folder}/${prefix}/*/musl.txt" "${folder}/${prefix}/*/glibc.txt")
  if(NOT c_library OR (EXISTS "${BUILD}/umber-lsp" AND NOT EXISTS "${folder}/${prefix}/bin/umber-lsp"))
    message(FATAL_ERROR "${folder}/${prefix} lacks its C library's licence, or the language server")
  endif()
  expect("storeOutput" ${prefix}/bin/umber -T ps_6_0 "a shader.hlsl")
endfunction()

# The installation is moved before it is used.
run(${CMAKE_COMMAND} --install "${BUILD}" --prefix "${folder}/first" --strip)
file(RENAME "${folder}/first" "${folder}/installed")
check_project(found "-DCMAKE_PREFIX_PATH=${folder}/installed")
check_installation(installed)
file(GLOB_RECURSE static "${folder}/installed/*/libumber.a")
file(GLOB_RECURSE shared "${folder}/installed/*/libumber.so")

get_filename_component(libraries "${shared}" DIRECTORY)
set(ENV{PKG_CONFIG_PATH} "${libraries}/pkgconfig")
run(sh -c "cc hot_reload.c $(pkg-config --cflags --libs umber) -o by_pkg_config")
expect_example_works(env "LD_LIBRARY_PATH=${libraries}" ./by_pkg_config)
run(sh -c "cc -static hot_reload.c $(pkg-config --static --cflags --libs umber) -o by_pkg_config")
expect_example_works(./by_pkg_config)

run(cpack --config "${BUILD}/CPackConfig.cmake" -B "${folder}/archives")
file(GLOB archive "${folder}/archives/*.tar.gz")
file(MAKE_DIRECTORY "${folder}/from_archive")
run(tar -xf "${archive}" -C from_archive --strip-components=1)
check_installation(from_archive)
find_program(dpkg dpkg-deb)
if(dpkg)
  file(GLOB package "${folder}/archives/*.deb")
  expect("^umber\n" ${dpkg} --field "${package}" Package)
  run(${dpkg} --extract "${package}" from_package)
  check_installation(from_package/usr)
endif()

# The repository is made from the working tree, so that what is not committed yet is tested.
foreach(part CMakeLists.txt cli cmake dxcompiler include src)
  file(COPY "${root}/${part}" DESTINATION "${folder}/repository")
endforeach()
run(git init --initial-branch=main repository)
run(git -C repository add .)
run(git -C repository -c user.name=test -c user.email=test -c commit.gpgsign=false commit -m All)
# It is built as on a system that has no objcopy, where the internal names get a prefix.
check_project(fetched "-DREPOSITORY=file://${folder}/repository" -DCMAKE_OBJCOPY=OFF
              -DCMAKE_EXPORT_COMPILE_COMMANDS=ON)
# The parent has no build type. Its own code stays as it asked, and the compiler is optimised.
expect(" -O2 [^\n]*/src/base/job.c" cat fetched/compile_commands.json)
if(printed MATCHES " -O2 [^\n]*hot_reload.c")
  message(FATAL_ERROR "umber's flags reached its parent")
endif()
run(${CMAKE_COMMAND} --install fetched --prefix "${folder}/parent")
check_project(from_parent "-DCMAKE_PREFIX_PATH=${folder}/parent")
file(GLOB_RECURSE prefixed "${folder}/fetched/*/libumber.a")
file(GLOB_RECURSE prefixed_shared "${folder}/fetched/*/libumber.so")
expect(" T umber_internal_job_init\n" ${NM} --defined-only --extern-only "${prefixed}")
string(REGEX REPLACE "[0-9a-f]+ [A-Z] umber_[a-z0-9_]+\n" "" others "${printed}")
if(others MATCHES "[0-9a-f]+ [A-Za-z] ([^\n]*)")
  message(FATAL_ERROR "cmake/prefix.cmake missed the name ${CMAKE_MATCH_1}")
endif()

foreach(symbols "--extern-only;${static}" "--dynamic;${shared}" "--dynamic;${prefixed_shared}")
  run(${NM} --defined-only ${symbols})
  string(REGEX REPLACE "[0-9a-f]+ T umber_[a-z_]+\n" "" others "${printed}")
  if(others MATCHES "[0-9a-f]+ [A-Za-z] " OR printed MATCHES " umber_internal_"
     OR NOT printed MATCHES " T umber_compile\n")
    message(FATAL_ERROR "a library must export umber_* and nothing else:\n${printed}")
  endif()
endforeach()

run(${NM} --undefined-only "${static}")
if(printed MATCHES " U _*(getenv|exit|abort|stdout|stderr|printf|puts|setlocale|time|rand)\n")
  message(FATAL_ERROR "the library must not use ${CMAKE_MATCH_1}")
endif()
expect("\n.data +0 .*\n.bss +0 " size -A "${static}") # it has no global state
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${folder}/installed/bin/umber"
     RESOLVED_DEPENDENCIES_VAR needed)
if(needed)
  message(FATAL_ERROR "the command must be static, but it needs ${needed}")
endif()

file(SIZE "${shared}" size)
message(STATUS "The stripped library has ${size} bytes")
if(size GREATER 2000000)
  message(FATAL_ERROR "the library is larger than 2 MB")
endif()

file(GLOB_RECURSE stand_in "${folder}/installed/*/libdxcompiler.so")
if(NOT stand_in MATCHES "^[^;]*/umber/dxcompiler/libdxcompiler.so$")
  message(FATAL_ERROR "the stand-in must be in a folder of its own, but is ${stand_in}")
endif()
expect("^[0-9a-f]+ T DxcCreateInstance\n[0-9a-f]+ T DxcCreateInstance2\n$"
       ${NM} --defined-only --dynamic "${stand_in}")
expect("SONAME +libdxcompiler.so\n" objdump --private-headers "${stand_in}")
file(SIZE "${stand_in}" size)
message(STATUS "The stripped stand-in has ${size} bytes")
if(size GREATER 2000000)
  message(FATAL_ERROR "the stand-in is larger than 2 MB")
endif()
file(REMOVE_RECURSE "${folder}")
