# Includes run one way: api -> runtime -> compiler and exec -> support.
foreach(layer support exec compiler runtime api tools)
  add_subdirectory(${layer})
endforeach()
