// A module whose specialisation constants can be set. Setting one rewrites its default in the
// module itself, so that the cache and program binaries need know nothing of them.
#pragma once

#include <map>
#include <string>

#include "compiler/spirv/module.h"
#include "os/fork_delay.h"

namespace weft::spirv {

// Thread-safe.
class SpecializedModule {
 public:
  explicit SpecializedModule(const Module& module);

  const std::string& original() const { return original_; }
  std::string current() const;

  // Fails with CL_INVALID_SPEC_ID or CL_INVALID_VALUE.
  void set(uint32_t specId, size_t size, const void* value);

 private:
  struct Place {
    size_t offset;  // In bytes: of the value, or for a Boolean of the opcode.
    size_t size;
    bool isBoolean;
  };

  const std::string original_;
  std::multimap<uint32_t, Place> places_;
  mutable BriefMutex mutex_;
  std::string current_;
};

}  // namespace weft::spirv
