# Includes run one way: api -> runtime -> compiler and exec -> os -> support.
foreach(layer support os exec compiler runtime api tools)
  add_subdirectory(${layer})
endforeach()
