#include "checks/checked.h"

#include <cstdlib>

namespace weft::test {
namespace {

const bool isTurnedOn = setenv("WEFT_CHECK", "1", 0) == 0 && setenv("WEFT_CHECK_STOP", "1", 0) == 0;

}  // namespace

std::string Checked::reportsSince(size_t first) const {
  EXPECT_TRUE(isTurnedOn);
  std::string reports;
  bool hasFailed = false;
  for (const std::vector<std::string> all = messages(); first < all.size(); ++first) {
    hasFailed |= all[first].find("checked mode found") != std::string::npos;
    if (!hasFailed) reports += all[first];
  }
  EXPECT_EQ(hasFailed, !reports.empty()) << reports;
  return reports;
}

}  // namespace weft::test
