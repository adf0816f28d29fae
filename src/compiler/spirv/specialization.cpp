#include "compiler/spirv/specialization.h"

#include <cstring>

#include "support/error.h"
#include "support/sizes.h"

namespace weft::spirv {

using enum spv::Op;

SpecializedModule::SpecializedModule(const Module& module)
    : original_(reinterpret_cast<const char*>(module.words().data()), module.words().size_bytes()),
      current_(original_) {
  std::map<Id, uint32_t> specIds;
  std::map<Id, size_t> typeSizes;
  for (const Instruction& instruction : module.instructions()) {
    if (instruction.op == OpDecorate &&
        instruction.at<spv::Decoration>(1) == spv::Decoration::SpecId)
      specIds[instruction.at(0)] = instruction.at(2);
    if (instruction.op == OpTypeInt || instruction.op == OpTypeFloat)
      typeSizes[instruction.result] = divideRoundingUp(instruction.at<size_t>(0), 8);

    const auto specId = specIds.find(instruction.result);
    if (specId == specIds.end()) continue;
    const size_t offset = (instruction.operands.data() - module.words().data()) * sizeof(uint32_t);
    if (instruction.op == OpSpecConstant)
      places_.emplace(specId->second, Place{offset, typeSizes[instruction.type], false});
    if (instruction.op == OpSpecConstantTrue || instruction.op == OpSpecConstantFalse)
      places_.emplace(specId->second, Place{offset - 3 * sizeof(uint32_t), 1, true});
  }
}

std::string SpecializedModule::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

void SpecializedModule::set(uint32_t specId, size_t size, const void* value) {
  const auto [first, last] = places_.equal_range(specId);
  const std::ranges::subrange places(first, last);
  require(!places.empty(), CL_INVALID_SPEC_ID, "the module has no specialisation constant {}",
          specId);
  require(value != nullptr, CL_INVALID_VALUE, "spec_value is NULL");
  for (const auto& [_, place] : places)
    require(size == place.size, CL_INVALID_VALUE, "spec_size is {}, but constant {} has {} bytes",
            size, specId, place.size);

  const bool isTrue = *static_cast<const char*>(value) != 0;
  const auto opcode = static_cast<uint16_t>(isTrue ? OpSpecConstantTrue : OpSpecConstantFalse);
  const std::scoped_lock lock(mutex_);
  for (const auto& [_, place] : places) {
    if (place.isBoolean) {
      std::memcpy(&current_[place.offset], &opcode, sizeof(opcode));
    } else {
      std::memcpy(&current_[place.offset], value, size);
    }
  }
}

}  // namespace weft::spirv
