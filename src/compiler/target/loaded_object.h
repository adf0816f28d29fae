// Machine code that is mapped into the process for as long as its owner lives.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace weft {

// Objects share no state, so any thread may load, use or destroy one at any time.
class LoadedObject {
 public:
  // An undefined symbol is looked up in `imports`, then in host_symbols.h, and nowhere else.
  // Throws CL_BUILD_PROGRAM_FAILURE if one is in neither, or if the object cannot be loaded.
  LoadedObject(std::string_view object, const std::map<std::string, void*>& imports);
  LoadedObject(LoadedObject&&) noexcept;
  LoadedObject& operator=(LoadedObject&&) noexcept;
  ~LoadedObject();

  // Null unless the object defines `name` with external linkage.
  void* address(std::string_view name) const;
  // Where a section of the object lies. Empty if it was not loaded.
  std::span<const std::byte> section(std::string_view name) const;
  // Whether it has no undefined symbol.
  bool isSelfContained() const;

  // Leaves the code mapped until the process ends, so that no other code takes its addresses.
  void keepMapped();

 private:
  struct Image;
  class Linker;

  std::unique_ptr<Image> image_;
};

}  // namespace weft
