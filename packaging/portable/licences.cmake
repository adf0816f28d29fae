# The licences of conda packages. They lie in the package cache, and not in the environment.

# Reads the record of the conda package that has this file.
function(read_record_of file result)
  file(REAL_PATH ${CPACK_WEFT_PORTABLE_ENVIRONMENT} environment)
  file(REAL_PATH ${file} file)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${environment})
  file(GLOB records ${environment}/conda-meta/*.json)
  execute_process(COMMAND grep --files-with-matches --fixed-strings "\"${file}\"" ${records}
                  OUTPUT_VARIABLE owners)
  if(NOT owners MATCHES "^[^\n]+")
    message(FATAL_ERROR "${file} is from no conda package, so its licence is not known")
  endif()
  file(READ ${CMAKE_MATCH_0} record)
  set(${result} "${record}" PARENT_SCOPE)
endfunction()

# Copies the licence of the package that has this file, and says which build of it that is.
function(copy_conda_licence_of file folder)
  read_record_of(${file} record)
  foreach(field name version build license extracted_package_dir)
    string(JSON ${field} GET "${record}" ${field})
  endforeach()

  set(texts ${extracted_package_dir}/info/licenses/)
  # This one installs the exception to the GPL, and leaves the GPL's own text to the linker's package.
  if(name STREQUAL libstdcxx)
    read_record_of(${CPACK_WEFT_PORTABLE_ENVIRONMENT}/bin/x86_64-conda-linux-gnu-ld linker)
    string(JSON linker GET "${linker}" extracted_package_dir)
    set(texts ${CPACK_WEFT_PORTABLE_ENVIRONMENT}/share/licenses/libstdc++/
              ${linker}/info/licenses/COPYING3)
  endif()
  foreach(text IN LISTS texts)
    if(NOT EXISTS ${text})
      message(FATAL_ERROR "The licence of ${name} is not in ${text}. If conda's cache was cleaned, "
                          "remove ${CPACK_WEFT_PORTABLE_ENVIRONMENT} and make it again.")
    endif()
  endforeach()
  file(COPY ${texts} DESTINATION ${folder}/${name})
  file(WRITE ${folder}/${name}/ORIGIN
       "conda-forge's package ${name} ${version}, build ${build}, under ${license}.\n"
       "The recipe inside that package names its source and holds its patches.\n")
endfunction()
