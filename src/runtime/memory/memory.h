// What buffers and images share. Host and device use the same bytes, so nothing is ever moved.
#pragma once

#include <span>
#include <vector>

#include "runtime/memory/mappings.h"
#include "runtime/memory/storage.h"
#include "runtime/objects/context.h"

namespace weft {

namespace sharing {
class SharedMemory;
}

class Memory : public ContextObject<_cl_mem> {
 public:
  cl_mem_object_type type() const { return type_; }
  cl_mem_flags flags() const { return flags_; }
  std::byte* data() const { return data_; }
  size_t size() const { return size_; }
  // As the application gave them: empty for NULL, and otherwise with the final zero.
  std::span<const cl_mem_properties> properties() const { return properties_; }

  // The object whose bytes this one shares, if any, and where in it they start.
  Memory* parent() const { return parent_.get(); }
  size_t offset() const { return parent_ ? data_ - parent_->data_ : 0; }

  bool contains(size_t offset, size_t size) const {
    return offset <= size_ && size <= size_ - offset;
  }
  // True of an object and itself, its parent and its siblings, even where they do not overlap.
  bool sharesBytesWith(const Memory& other) const { return &root() == &other.root(); }
  bool isImmutable() const;
  bool kernelsMayWrite() const { return !(flags_ & CL_MEM_READ_ONLY) && !isImmutable(); }
  bool hostMayRead() const { return !(flags_ & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)); }
  bool hostMayWrite() const { return !(flags_ & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)); }

  // Those of all the objects that share its bytes.
  Mappings& mappings() const { return root().mappings_; }

  // Null unless it, or the object whose bytes it shares, was created from an object of a graphics
  // API. Set before the application has the handle.
  sharing::SharedMemory* sharedMemory() const { return root().sharedMemory_.get(); }
  void setSharedMemory(std::shared_ptr<sharing::SharedMemory> shared) {
    sharedMemory_ = std::move(shared);
  }

  DestructorCallbacks<cl_mem>& destructorCallbacks() { return destructorCallbacks_; }

 protected:
  // Uses `hostPointer` under CL_MEM_USE_HOST_PTR, and otherwise allocates. Copies nothing.
  Memory(Context& context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
         void* hostPointer, std::vector<cl_mem_properties> properties);
  // Shares the bytes of `parent`.
  Memory(Memory& parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset, size_t size,
         std::vector<cl_mem_properties> properties = {});
  ~Memory() override;

 private:
  // The object that owns the bytes.
  const Memory& root() const { return parent_ ? parent_->root() : *this; }

  cl_mem_object_type type_;
  cl_mem_flags flags_;
  Ref<Memory> parent_;
  Storage storage_;
  std::byte* data_;
  size_t size_;
  std::vector<cl_mem_properties> properties_;
  std::shared_ptr<sharing::SharedMemory> sharedMemory_;
  mutable Mappings mappings_;
  DestructorCallbacks<cl_mem> destructorCallbacks_;
};

}  // namespace weft
