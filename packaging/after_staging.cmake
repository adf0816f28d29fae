# CPack runs this once Weft is in the staging folder. It adds what only a package needs.

cmake_minimum_required(VERSION 3.25)

include(${CMAKE_CURRENT_LIST_DIR}/debian/licences.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/portable/licences.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/portable/private_libraries.cmake)

# Lists the libraries that the driver needs, but for those that the system is to supply.
function(libraries_to_bundle prefix result)
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${prefix}/${CPACK_WEFT_LIBRARY}
       PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(${CPACK_WEFT_SYSTEM_LIBRARIES})\\.so"
       RESOLVED_DEPENDENCIES_VAR libraries)
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()

# The files that Debian's policy asks for.
function(add_debian_files prefix)
  set(doc ${prefix}/${CPACK_WEFT_DOC_FOLDER})
  set(given ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/debian)
  configure_file(${given}/copyright ${doc} COPYONLY)
  # The copyright file refers to Debian's own copy.
  file(REMOVE ${doc}/LICENSE)
  configure_file(${given}/lintian-overrides ${prefix}/share/lintian/overrides/weft COPYONLY)
  string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
  configure_file(${given}/changelog.in ${doc}/changelog @ONLY)
  execute_process(COMMAND gzip -9n ${doc}/changelog ${prefix}/${CPACK_WEFT_MAN_PAGE}
                  COMMAND_ERROR_IS_FATAL ANY)
endfunction()

set(stage ${CPACK_TEMPORARY_DIRECTORY})
if(CPACK_GENERATOR STREQUAL DEB)
  set(prefix ${stage}${CPACK_INSTALL_PREFIX})
  add_debian_files(${prefix})
else()
  set(prefix ${stage})
  # weft.icd holds an absolute path, which nobody knows before the tarball is unpacked.
  file(REMOVE_RECURSE ${prefix}/etc)
  libraries_to_bundle(${prefix} bundled)
  if(CPACK_WEFT_PORTABLE_ENVIRONMENT)
    bundle_privately("${bundled}" ${prefix}/${CPACK_WEFT_BUNDLE_FOLDER}
                     ${prefix}/${CPACK_WEFT_LIBRARY} ${prefix}/${CPACK_WEFT_COMMAND})
  else()
    file(INSTALL ${bundled} DESTINATION ${prefix}/${CPACK_WEFT_BUNDLE_FOLDER} FOLLOW_SYMLINK_CHAIN
         MESSAGE_NEVER)
  endif()
endif()

set(licences ${prefix}/${CPACK_WEFT_DOC_FOLDER}/licences)
foreach(file IN LISTS CPACK_WEFT_LINKED_FILES bundled)
  if(CPACK_WEFT_PORTABLE_ENVIRONMENT)
    cmake_path(IS_PREFIX CPACK_WEFT_PORTABLE_ENVIRONMENT ${file} NORMALIZE is_from_conda)
  endif()
  if(is_from_conda)
    copy_conda_licence_of(${file} ${licences})
  else()
    copy_debian_licence_of(${file} ${licences})
  endif()
endforeach()
# Whatever the umask of the one who makes the package.
execute_process(COMMAND chmod -R u=rwX,go=rX ${stage} COMMAND_ERROR_IS_FATAL ANY)
