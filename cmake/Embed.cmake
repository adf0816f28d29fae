# weft_embed(<target> <function> <file>...) makes a static library that holds the files, which may
# be generated ones. Its header, "embedded/<target>.h", declares in namespace weft:
#
#   std::span<const EmbeddedFile> <function>();          every file, in the order given
#   std::string_view <function>(std::string_view name);  one file's contents, or an empty view
#
# A file's name has no folder. Its contents are aligned to 16 bytes, and a NUL follows them.
function(weft_embed target function)
  set(assembly "")
  set(declarations "")
  set(entries "")
  set(paths "")
  foreach(file IN LISTS ARGN)
    list(LENGTH paths index)
    cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE path)
    cmake_path(GET path FILENAME name)
    list(APPEND paths ${path})
    set(symbol ${target}_${index})
    string(APPEND assembly "  embed ${symbol}, \"${path}\"\n")
    string(APPEND declarations "extern const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "      {\"${name}\", {${symbol}, ${symbol}_end}},\n")
  endforeach()

  if(WIN32)
    set(section ".rdata$${target}, \"dr\"")
  else()
    set(section ".rodata.${target}, \"a\"")
  endif()
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target})
  set(source ${folder}/embedded/${target}.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.h.in ${folder}/embedded/${target}.h)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")

  add_library(${target} STATIC ${source})
  target_include_directories(${target} PUBLIC ${folder} ${PROJECT_SOURCE_DIR}/src)
  # A compiler cache does not see the files that the assembler reads.
  set_target_properties(${target} PROPERTIES CXX_COMPILER_LAUNCHER "")
endfunction()
