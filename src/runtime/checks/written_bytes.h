// Which bytes of its local memory a work-group has written.
#pragma once

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "support/check_abi.h"

namespace weft {

class WrittenBytes {
 public:
  void startGroup() {
    for (auto& [address, flags] : objects_) std::ranges::fill(flags, 0);
  }

  // False for a read of nothing but unwritten bytes. A struct's padding is seldom written.
  bool note(const CheckSite& site, const CheckedAccess& access) {
    if (access.offset < 0 || access.offset + access.bytes > access.objectBytes) return true;
    std::vector<char>& all = objects_[access.address - access.offset];
    all.resize(std::max<size_t>(all.size(), access.objectBytes));
    const std::span flags(all.data() + access.offset, access.bytes);
    const bool isSound = !site.reads() || flags.empty() || std::ranges::count(flags, 1) > 0;
    if (site.writes()) std::ranges::fill(flags, 1);
    return isSound;
  }

 private:
  std::map<uintptr_t, std::vector<char>> objects_;  // By address.
};

}  // namespace weft
