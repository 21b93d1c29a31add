# find_package(umber) gives umber::umber, umber::shared, umber::command and umber_add_shaders.
include(${CMAKE_CURRENT_LIST_DIR}/umber-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/umber_add_shaders.cmake)
