# scripts/make-windows-libraries has the project of SPIRV-Tools include this file.
cmake_language(DEFER CALL target_precompile_headers SPIRV-Tools-static PRIVATE
  <algorithm> <functional> <map> <sstream> <source/val/validation_state.h>)
