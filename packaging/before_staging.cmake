# CPack runs this for each kind of package, before it installs Weft into a staging folder.

find_program(shlibdeps dpkg-shlibdeps)
find_program(file_program file)
if(NOT CPACK_WEFT_PORTABLE_ENVIRONMENT AND (NOT shlibdeps OR NOT file_program))
  message(FATAL_ERROR "Packages are made on Debian or its kin, with the packages dpkg-dev and file. "
                      "Elsewhere, use the preset portable, or cmake --install.")
endif()

if(CPACK_GENERATOR STREQUAL DEB)
  # weft.icd lies outside the prefix, and has to name the library's final path.
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
  if(CPACK_WEFT_CROSS_TARGET)
    execute_process(
      COMMAND dpkg-architecture --host-type ${CPACK_WEFT_CROSS_TARGET} --query DEB_HOST_ARCH
      OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_ARCHITECTURE OUTPUT_STRIP_TRAILING_WHITESPACE
      COMMAND_ERROR_IS_FATAL ANY)
  endif()
endif()
