# The target `package`, which has CPack make a .deb and a tarball in the build folder.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "Weft maintainers <maintainers@weft.invalid>"
    CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL driver for CPUs")
set(CPACK_PACKAGE_DESCRIPTION [[
Weft runs OpenCL kernels on the processor, with work-items side by side in
vector lanes and work-groups spread over the cores. Programs load it through
the ICD loader. It has its compiler built in, and needs no toolchain.

The weft command runs, checks and profiles programs, and compiles kernels.]])
set(CPACK_PACKAGE_FILE_NAME weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
# Installing from the top would overwrite install_manifest.txt, which serves to uninstall.
set(CPACK_INSTALL_CMAKE_PROJECTS ${CMAKE_CURRENT_BINARY_DIR} weft ALL /)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libs)
set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clinfo)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
# weft.icd is not listed as a conffile, since that would outlast the library which it names.

# One file of each project whose code or headers end up inside the driver or the command.
get_target_property(spirv_tools ${WEFT_SPIRV_TOOLS} LOCATION)
get_target_property(fmt fmt::fmt LOCATION)
get_target_property(tbb TBB::tbb LOCATION)
set(CPACK_WEFT_LINKED_FILES
  ${LLVM_LIBRARY_DIR}/libLLVMCore.a ${LLVM_LIBRARY_DIR}/libclangBasic.a
  ${spirv_tools} ${WEFT_HEADER_spirv_unified1_spirv_hpp11}/spirv/unified1/spirv.hpp11
  ${fmt} ${tbb} ${SLEEF_LIBRARY}
  ${OpenCL_INCLUDE_DIR}/CL/cl.h ${OPENGL_EGL_INCLUDE_DIR}/EGL/egl.h)

set(CPACK_WEFT_CROSS_TARGET "")
if(CMAKE_CROSSCOMPILING)
  set(CPACK_WEFT_CROSS_TARGET ${CMAKE_LIBRARY_ARCHITECTURE})
endif()
set(CPACK_WEFT_LIBRARY ${CMAKE_INSTALL_LIBDIR}/libweft.so.0)
set(CPACK_WEFT_BUNDLE_FOLDER ${bundle_folder})
set(CPACK_WEFT_DOC_FOLDER ${doc_folder})
set(CPACK_WEFT_MAN_PAGE ${CMAKE_INSTALL_MANDIR}/man1/weft.1)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/before_staging.cmake)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/after_staging.cmake)

# With its file anywhere but at the top, CPack leaves the target to us. Its own builds the tests too.
set(CPACK_OUTPUT_CONFIG_FILE ${CMAKE_CURRENT_BINARY_DIR}/CPackConfig.cmake)
set(CPACK_SOURCE_OUTPUT_CONFIG_FILE ${CMAKE_CURRENT_BINARY_DIR}/CPackSourceConfig.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
add_custom_target(package
  COMMAND ${CMAKE_CPACK_COMMAND} --config ${CPACK_OUTPUT_CONFIG_FILE} USES_TERMINAL VERBATIM)
add_dependencies(package weft weft-command)
