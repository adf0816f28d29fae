#include "runtime/memory/memory_use.h"

#include <CL/cl_ext.h>

#include <algorithm>
#include <cstring>

namespace weft {
namespace {

unsigned bitOf(cl_uint type) { return 1U << (type - CL_MEM_TYPE_UNKNOWN_INTEL); }

}  // namespace

void MemoryUse::add(const void* address) {
  if (firstCount_ < first_.size())
    first_[firstCount_++] = address;
  else
    further_.push_back(address);
}

void MemoryUse::addPointersIn(std::span<const std::byte> block) {
  for (; block.size() >= sizeof(void*); block = block.subspan(sizeof(void*))) {
    const void* word = nullptr;
    std::memcpy(&word, block.data(), sizeof word);
    if (word) add(word);
  }
}

void MemoryUse::addAllOf(cl_uint type) { types_ |= bitOf(type); }

void MemoryUse::add(const MemoryUse& other) {
  for (const void* address : other.firstAddresses()) add(address);
  for (const void* address : other.further_) add(address);
  types_ |= other.types_;
  sharedMemories_.insert(sharedMemories_.end(), other.sharedMemories_.begin(),
                         other.sharedMemories_.end());
}

void MemoryUse::removeDuplicates() {
  const auto makeUnique = [](auto& pointers) {
    std::ranges::sort(pointers);
    pointers.erase(std::ranges::unique(pointers).begin(), pointers.end());
  };
  makeUnique(further_);
  makeUnique(sharedMemories_);
}

void MemoryUse::forEach(FunctionRef<void(cl_uint, const void*)> visit) const {
  for (const void* address : firstAddresses()) visit(0, address);
  for (const void* address : further_) visit(0, address);
  for (cl_uint type = CL_MEM_TYPE_HOST_INTEL; type <= CL_MEM_TYPE_SHARED_INTEL; ++type)
    if (types_ & bitOf(type)) visit(type, nullptr);
}

}  // namespace weft
