// A GL object as the original of a memory object.
#pragma once

#include "runtime/gl/share_group.h"
#include "runtime/gl/shared_object.h"
#include "runtime/sharing/original.h"

namespace weft::gl {

class Original final : public sharing::Original {
 public:
  Original(ShareGroup& group, SharedObject object) : group_(group), object_(std::move(object)) {}

  const SharedObject& object() const { return object_; }

  sharing::MemoryShape shape() const override {
    return {object_.memoryType, object_.size, object_.format.inOpenCl,
            static_cast<cl_uint>(object_.mipLevels.size())};
  }
  void withAccess(FunctionRef<void()> job) override {
    group_.run([&](const Functions& gl) {
      gl_ = &gl;
      job();
    });
  }
  void read(std::byte* bytes) override { copyFromGl(*gl_, object_, bytes); }
  void write(const std::byte* bytes) override { copyToGl(*gl_, object_, bytes); }

 private:
  ShareGroup& group_;
  SharedObject object_;
  const Functions* gl_ = nullptr;
};

}  // namespace weft::gl
