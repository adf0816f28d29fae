# Bundles shared libraries so that they cannot meet another copy in the process.
#
# A new file name is not enough for that: the dynamic linker looks for each symbol in the program's
# own libraries first, and would mix, say, the program's old oneTBB with this one. So every symbol
# that the bundled libraries define gets a prefix too, there and in all that use them.

function(run_tool tool)
  execute_process(COMMAND ${CPACK_WEFT_PORTABLE_ENVIRONMENT}/bin/${tool} ${ARGN}
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

# Copies the libraries into the folder. The further arguments are the files that use them.
function(bundle_privately libraries folder)
  set(copies "")
  set(replacements "")
  foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME soname)
    string(REGEX REPLACE "^lib" "libweft-${CPACK_PACKAGE_VERSION}-" name ${soname})
    file(MAKE_DIRECTORY ${folder})
    run_tool(llvm-strip ${library} -o ${folder}/${name})
    run_tool(patchelf --set-soname ${name} ${folder}/${name})
    list(APPEND copies ${folder}/${name})
    list(APPEND replacements --replace-needed ${soname} ${name})
  endforeach()

  # Those of type A stand for versions, and are no part of the code.
  run_tool(llvm-nm --dynamic --defined-only --format=posix ${copies})
  string(REGEX MATCHALL "[^\n ]+ [^A] " symbols "${output}")
  list(TRANSFORM symbols REPLACE "[@ ].*" "")
  list(REMOVE_DUPLICATES symbols)
  # C++ lets a program replace the operators new and delete for all its libraries.
  list(FILTER symbols EXCLUDE REGEX "^_Z(nw|na|dl|da)")
  list(TRANSFORM symbols REPLACE "(.+)" "\\1 weft_\\1\n")
  set(new_names ${CPACK_TOPLEVEL_DIRECTORY}/private_symbols)
  file(WRITE ${new_names} ${symbols})

  foreach(file IN LISTS copies ARGN)
    cmake_path(GET file PARENT_PATH origin)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${origin} OUTPUT_VARIABLE path)
    run_tool(patchelf --set-rpath $ORIGIN/${path} ${file})
    run_tool(patchelf ${replacements} ${file})
    run_tool(patchelf --rename-dynamic-symbols ${new_names} ${file})
    # libstdc++'s versions are renamed too, or auditwheel takes them for demands on the system. The
    # names keep their lengths, and the dynamic linker only compares their stored hashes.
    execute_process(
      COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C sed --null-data --in-place
              -e s/^GLIBCXX_3/WEFTCXX_3/ -e s/^CXXABI_/WEFTAB_/ ${file}
      COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endfunction()
