# Installs the licence of each thing that is linked into what umber installs. Those of libraries are
# the system's own copies, since they must be of the version that was linked.
set(licence_folder ${CMAKE_INSTALL_DOCDIR}/licenses)
install(FILES LICENSE TYPE DOC)
install(FILES licenses/spirv-headers.txt DESTINATION ${licence_folder})

# install_licence(NAME PATH...) takes the first of the paths that there is below /usr/share.
function(install_licence name)
  foreach(path IN LISTS ARGN)
    if(EXISTS /usr/share/${path})
      file(REAL_PATH /usr/share/${path} file)
      install(FILES ${file} DESTINATION ${licence_folder} RENAME ${name}.txt)
      return()
    endif()
  endforeach()
  install(CODE "message(WARNING \"Add the licence of ${name} before you pass this on\")")
endfunction()

if(TARGET umber_musl_objects)
  install_licence(musl doc/musl/copyright licenses/musl/COPYRIGHT licenses/musl-libc/COPYRIGHT)
elseif(MINGW)
  install_licence(mingw-w64 doc/mingw-w64-common/copyright licenses/mingw64-crt/COPYING)
elseif(UMBER_CAN_LINK_STATICALLY AND UMBER_STATIC_COMMAND AND NOT UMBER_SANITIZE)
  install_licence(glibc doc/libc6/copyright licenses/glibc/LICENSES)
  install_licence(LGPL-2.1 common-licenses/LGPL-2.1 licenses/glibc/COPYING.LIB)
endif()
if(WIN32 AND TARGET umber_zlib)
  install_licence(zlib doc/libz-mingw-w64-dev/copyright licenses/mingw64-zlib/LICENSE)
endif()
