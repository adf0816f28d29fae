# CPack runs this once Weft is in the staging folder. It adds what only a package needs.

cmake_minimum_required(VERSION 3.25)

# Copies the libraries that the driver needs, but for those that every system has, and lists them.
function(bundle_libraries prefix result)
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${prefix}/${CPACK_WEFT_LIBRARY}
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|gcc_s|stdc\\+\\+|z|zstd)\\.so"
       RESOLVED_DEPENDENCIES_VAR libraries)
  file(INSTALL ${libraries} DESTINATION ${prefix}/${CPACK_WEFT_BUNDLE_FOLDER} FOLLOW_SYMLINK_CHAIN
       MESSAGE_NEVER)
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# Copies the licence of the Debian package that has this file, and the common texts that it cites.
function(copy_licence_of file folder)
  file(REAL_PATH ${file} file)
  execute_process(COMMAND dpkg-query --search ${file} OUTPUT_VARIABLE owners ERROR_QUIET)
  if(NOT owners MATCHES "^[^:,]+")
    message(FATAL_ERROR "${file} is from no Debian package, so its licence is not known")
  endif()
  set(package ${CMAKE_MATCH_0})
  execute_process(COMMAND dpkg-query --show "--showformat=\${source:Package}\\n" ${package}
                  OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "^[^\n]+" source "${sources}")

  set(copyright /usr/share/doc/${package}/copyright)
  configure_file(${copyright} ${folder}/${source}.txt COPYONLY NO_SOURCE_PERMISSIONS)
  file(READ ${copyright} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-.A-Za-z0-9]*[A-Za-z0-9]" cited "${text}")
  foreach(licence IN LISTS cited)
    cmake_path(GET licence FILENAME name)
    configure_file(${licence} ${folder}/common/${name} COPYONLY NO_SOURCE_PERMISSIONS)
  endforeach()
endfunction()

set(stage ${CPACK_TEMPORARY_DIRECTORY})
if(CPACK_GENERATOR STREQUAL DEB)
  set(prefix ${stage}${CPACK_INSTALL_PREFIX})
  execute_process(COMMAND gzip -9n ${prefix}/${CPACK_WEFT_MAN_PAGE} COMMAND_ERROR_IS_FATAL ANY)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright ${prefix}/${CPACK_WEFT_DOC_FOLDER} COPYONLY)
else()
  set(prefix ${stage})
  # weft.icd holds an absolute path, which nobody knows before the tarball is unpacked.
  file(REMOVE_RECURSE ${prefix}/etc)
  bundle_libraries(${prefix} bundled)
endif()

foreach(file IN LISTS CPACK_WEFT_LINKED_FILES bundled)
  copy_licence_of(${file} ${prefix}/${CPACK_WEFT_DOC_FOLDER}/licences)
endforeach()
# Whatever the umask of the one who makes the package.
execute_process(COMMAND chmod -R u=rwX,go=rX ${stage} COMMAND_ERROR_IS_FATAL ANY)
