# Links the command with musl, if gcc can. As glibc starts, it asks the processor about itself some
# thirty times. On some virtual machines, those questions take a quarter of a small compile.
find_file(UMBER_MUSL_SPECS musl-gcc.specs DOC "The file by which gcc builds for musl"
          PATHS /usr/lib/x86_64-linux-musl /usr/lib/musl/lib /usr/x86_64-linux-musl/lib64
                /usr/local/musl/lib)
if(NOT UMBER_MUSL_SPECS OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_CROSSCOMPILING
   OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  message(STATUS "Linking the command without musl, which needs musl-tools and gcc on x86-64 Linux")
  return()
endif()
set(specs -specs=${UMBER_MUSL_SPECS})
check_linker_flag(C "-static;-no-pie;${specs}" UMBER_CAN_LINK_MUSL)
if(NOT UMBER_CAN_LINK_MUSL)
  return()
endif()

# The libraries are for programs that use the system's C library, so the command has its own objects.
add_library(umber_musl_objects OBJECT ${library_sources})
target_include_directories(umber_musl_objects PUBLIC include PRIVATE src)
target_compile_options(umber_musl_objects PUBLIC ${specs} -fno-pie)
# Only the libraries need be small. What is inlined before the profile is read must stay as at -O2.
target_compile_options(umber_musl_objects PRIVATE
                       "$<$<CONFIG:Release>:-O3;--param=early-inlining-insns=6>")
add_dependencies(umber_musl_objects umber_digest)
list(APPEND object_libraries umber_musl_objects)
set(command_library umber_musl_objects)

target_link_options(umber PRIVATE ${specs})
