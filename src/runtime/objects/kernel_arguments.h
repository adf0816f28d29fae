// The values that the application has given a kernel's arguments.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "compiler/kernel_info.h"
#include "runtime/memory/memory.h"

namespace weft {

class Image;
class Sampler;

// As the specification demands, it holds no reference to the objects. Each setter takes the index
// of an argument of its own kind.
class KernelArguments {
 public:
  explicit KernelArguments(const KernelInfo& kernel);

  const KernelInfo& kernel() const { return *kernel_; }

  void setValue(size_t index, const void* value);
  void setBuffer(size_t index, Memory* buffer);  // Or a pipe.
  void setPointer(size_t index, const void* pointer);
  void setLocal(size_t index, size_t bytes);
  void setImage(size_t index, Image& image);
  void setSampler(size_t index, const Sampler& sampler);

  bool areAllSet() const { return std::ranges::all_of(slots_, &Slot::isSet); }
  // Fails with CL_INVALID_KERNEL_ARGS if one is unset, or CL_INVALID_MEM_OBJECT if one is released.
  void checkComplete() const;
  // Fails with CL_OUT_OF_RESOURCES if these and the variables of `definition` need too much.
  void checkLocalMemory(const KernelInfo& definition) const;

  std::span<const std::byte> block() const { return block_; }
  // One for each argument: its memory object, or null.
  std::span<Memory* const> objects() const { return objects_; }
  // Null unless the argument was last set by setPointer.
  const void* pointerAt(size_t index) const { return slots_[index].pointer; }
  // As in VariantRequest.
  std::span<const uint32_t> imageWords() const { return imageWords_; }
  // What the application asked for, and what that takes in scratch once each is aligned.
  size_t localBytes() const { return localBytes_; }
  size_t alignedLocalBytes() const { return alignedLocalBytes_; }
  size_t localBytes(size_t index) const { return slots_[index].localBytes; }

 private:
  struct Slot {
    bool isSet = false;
    const void* pointer = nullptr;
    size_t localBytes = 0;
    size_t imageWord = 0;  // Its index in imageWords_.
  };

  void store(size_t index, const void* value, Memory* object = nullptr);

  const KernelInfo* kernel_;
  std::vector<std::byte> block_;
  std::vector<Slot> slots_;
  std::vector<Memory*> objects_;
  std::vector<uint32_t> imageWords_;
  size_t localBytes_ = 0;
  size_t alignedLocalBytes_ = 0;
};

}  // namespace weft
