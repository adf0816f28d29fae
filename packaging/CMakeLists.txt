# What is installed, and the packages that hold it. docs/installing.md describes both.

if(WIN32)
  include(windows/Zip.cmake)
  return()
endif()

include(GNUInstallDirs)

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/weft)
# The tarball keeps here the libraries that a system may lack.
set(bundle_folder ${CMAKE_INSTALL_LIBDIR}/weft)

# Both programs find their libraries by relative paths, so the prefix can be chosen late, or moved.
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(weft-command PRIVATE WEFT_BIN_TO_LIB="${bin_to_lib}")
set_target_properties(weft PROPERTIES INSTALL_RPATH $ORIGIN/weft)
set_target_properties(weft-command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib}/weft)
# CMake would otherwise pad the build's search path with colons, which stand for the working folder.
set_target_properties(weft weft-command PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS weft weft-command)
install(DIRECTORY ../include/weft TYPE INCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE DESTINATION ${doc_folder})
install(DIRECTORY ../docs ../examples DESTINATION ${doc_folder} PATTERN CMakeLists.txt EXCLUDE)

configure_file(weft.1.in weft.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/weft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

configure_file(register_driver.cmake.in register_driver.cmake @ONLY)
install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/register_driver.cmake)

include(Packages.cmake)
