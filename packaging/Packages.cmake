# The target `package`. It makes a tarball in the build folder, and beside it a .deb or, for the
# preset `portable`, a wheel.

set(CPACK_WEFT_PORTABLE_ENVIRONMENT ${WEFT_PORTABLE_ENVIRONMENT})
if(WEFT_PORTABLE_ENVIRONMENT)
  set(CPACK_GENERATOR TGZ)
  # glibc, and the unwinder that glibc itself loads. A process must have only one of that.
  set(CPACK_WEFT_SYSTEM_LIBRARIES "c|dl|m|pthread|rt|gcc_s")
else()
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_WEFT_SYSTEM_LIBRARIES "c|m|gcc_s|stdc..|z|zstd")
endif()
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "Weft maintainers <maintainers@weft.invalid>"
    CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "OpenCL driver for CPUs")
set(CPACK_PACKAGE_DESCRIPTION [[
Weft runs OpenCL kernels on the processor, with work-items side by side in
vector lanes and work-groups spread over the cores. Programs load it through
the ICD loader. It has its compiler built in, and needs no toolchain.

The weft command runs, checks and profiles programs, and compiles kernels.]])
set(tarball weft-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_FILE_NAME ${tarball})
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
# The trigger runs ldconfig. CPack adds two scripts that do so too, unless this list has files of
# their names. It warns that those are missing, and goes on.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
  ${CMAKE_CURRENT_SOURCE_DIR}/debian/triggers absent/postinst absent/postrm)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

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
set(CPACK_WEFT_COMMAND ${CMAKE_INSTALL_BINDIR}/weft)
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

if(WEFT_PORTABLE_ENVIRONMENT)
  set(with_tools ${CMAKE_COMMAND} -E env
      --modify PATH=path_list_prepend:${WEFT_PORTABLE_ENVIRONMENT}/bin --)
  add_custom_command(TARGET package POST_BUILD
    COMMAND ${with_tools} ${CMAKE_CURRENT_SOURCE_DIR}/portable/make-wheel
            ${PROJECT_BINARY_DIR}/${tarball}.tar.gz ${PROJECT_VERSION}
    VERBATIM)

  # rattler-build installs the package to test it, so this one needs the network.
  add_custom_target(conda-package
    COMMAND ${CMAKE_COMMAND} -E env WEFT_VERSION=${PROJECT_VERSION}
            ${with_tools} rattler-build build --recipe ${CMAKE_CURRENT_SOURCE_DIR}/conda
            --channel conda-forge --output-dir ${PROJECT_BINARY_DIR}/conda
    # It leaves the package for its owner alone, and others may install from this channel.
    COMMAND chmod -R go+rX ${PROJECT_BINARY_DIR}/conda
    USES_TERMINAL VERBATIM)
  add_dependencies(conda-package package)
endif()
