# The target `package`, which makes a zip of the driver, the command, the manual and the licences.

target_compile_definitions(weft-command PRIVATE WEFT_BIN_TO_LIB=".")

install(TARGETS weft weft-command RUNTIME DESTINATION . ARCHIVE DESTINATION lib EXCLUDE_FROM_ALL)
install(DIRECTORY ../include/weft DESTINATION include)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE DESTINATION .)
install(DIRECTORY ../docs ../examples DESTINATION . PATTERN CMakeLists.txt EXCLUDE)

# One file of each project that ends up inside. Those that were built for Windows have the licence
# of Debian's own build.
set(linked_files
  /usr/lib/llvm-22/lib/libLLVMCore.a /usr/include/spirv-tools/libspirv.h
  /usr/include/spirv/unified1/spirv.hpp11 /usr/include/fmt/core.h /usr/include/oneapi/tbb.h
  /usr/lib/x86_64-linux-gnu/libsleef.so /usr/include/CL/cl.h
  /usr/x86_64-w64-mingw32/lib/libwinpthread.a
  /usr/lib/gcc/x86_64-w64-mingw32/12-posix/libstdc++.a)
install(CODE "
  include(\"${CMAKE_CURRENT_SOURCE_DIR}/debian/licences.cmake\")
  foreach(file ${linked_files})
    copy_debian_licence_of(\${file} \"\${CMAKE_INSTALL_PREFIX}/licences\")
  endforeach()")

set(name weft-${PROJECT_VERSION}-windows-x86_64)
add_custom_target(package
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${name}
  COMMAND ${CMAKE_COMMAND} --install . --strip --prefix ${CMAKE_CURRENT_BINARY_DIR}/${name}
  COMMAND ${CMAKE_COMMAND} -E tar cf ${PROJECT_BINARY_DIR}/${name}.zip --format=zip ${name}
  VERBATIM)
add_dependencies(package weft weft-command)
