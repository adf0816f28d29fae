# Pins the shape of generated code. A line "RUN <prefix> <options>" in a file makes a test that
# runs weft-opt on the file with those options, and FileCheck on its output with that prefix.

file(GLOB files CONFIGURE_DEPENDS *.cl *.ll)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
foreach(file IN LISTS files)
  cmake_path(GET file STEM stem)
  file(STRINGS ${file} runs REGEX "RUN [A-Z0-9]+ -")
  foreach(run IN LISTS runs)
    string(REGEX MATCH "RUN ([A-Z0-9]+) (.*)" match "${run}")
    string(TOLOWER passes.${stem}.${CMAKE_MATCH_1} name)
    add_test(NAME ${name} COMMAND bash -o pipefail -c
      "'$<TARGET_FILE:weft-opt>' '${file}' ${CMAKE_MATCH_2} |
       '${WEFT_FILECHECK}' '${file}' --check-prefix=${CMAKE_MATCH_1}")
  endforeach()
endforeach()
