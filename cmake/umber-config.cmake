# find_package(umber) gives umber::umber, umber::shared, umber::command and umber_add_shaders.
set(_umber_folder ${CMAKE_CURRENT_LIST_DIR})
# With /bin early on the PATH, CMake comes by the link /lib, and would seek the headers in /include.
if(_umber_folder MATCHES "^/lib")
  file(REAL_PATH ${_umber_folder} _umber_folder)
endif()
include(${_umber_folder}/umber-targets.cmake)
unset(_umber_folder)
include(${CMAKE_CURRENT_LIST_DIR}/umber_add_shaders.cmake)
