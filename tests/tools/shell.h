// A fixture that types commands as a user would, in a folder of its own, with no Weft registered.
#pragma once

#include <gmock/gmock.h>

#include "support/temporary_folder.h"

namespace weft::test {

class Shell : public testing::Test, public TemporaryFolder {
 public:
  // The folder starts with twice.cl, whose kernel doubles each int.
  Shell();

  // Returns stdout and stderr together. `weft` and `launch` are on the path, and $BUILD, $CMAKE,
  // $CPACK and $CLANG are set.
  std::string run(const std::string& command, int expectedExitCode = 0) const;
};

}  // namespace weft::test
