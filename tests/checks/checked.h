// A fixture for checked mode, which the whole test program runs in.
#pragma once

#include "support/fixture.h"

namespace weft::test {

class Checked : public Fixture {
 protected:
  // What a launch reports. Its command has to fail exactly if there is an error.
  template <typename Kernel, typename... Arguments>
  std::string reportsOf(const Kernel& kernel, const Range& range, Arguments&&... arguments) {
    const size_t before = messages().size();
    try {
      run(kernel, range, std::forward<Arguments>(arguments)...);
    } catch (const std::runtime_error&) {
      if (messages().size() == before) throw;
    }
    return reportsSince(before);
  }

  // The body starts on line 2. It runs in two groups of 32, with `in` counting from zero.
  std::string reportsOfBody(const std::string& body);

 private:
  std::string reportsSince(size_t first) const;
};

}  // namespace weft::test
