# weft_sources(<variable> <folder>...) lists the C++ files in the folders. A folder keeps what only
# one system has in linux/ or windows/.
function(weft_sources variable)
  string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE for_all)
  list(TRANSFORM ARGN APPEND /${system}/*.cpp OUTPUT_VARIABLE for_one)
  file(GLOB sources CONFIGURE_DEPENDS ${for_all} ${for_one})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# weft_layer(<target> <folder>...) makes a static library of those.
function(weft_layer target)
  weft_sources(sources ${ARGN})
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
endfunction()
