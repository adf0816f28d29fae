// What a module may ask for. The device's queries and the lowering read the same lists.
#pragma once

#include <span>
#include <spirv/unified1/spirv.hpp11>

namespace weft::spirv {

inline constexpr unsigned newestMinorVersion = 6;

std::span<const spv::Capability> capabilities();
std::span<const char* const> extensions();
std::span<const char* const> instructionSets();

}  // namespace weft::spirv
