# Includes run one way: api -> runtime -> compiler and exec -> support.
foreach(layer support exec compiler runtime api tools)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()
