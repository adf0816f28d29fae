#include "checks/checked.h"

#include <cstdlib>
#include <numeric>

#include "support/environment.h"

namespace weft::test {
namespace {

const bool isTurnedOn = setDefault("WEFT_CHECK", "all,nans") &&
                        setDefault("WEFT_CHECK_TIMEOUT", "1000") &&
                        setDefault("WEFT_CHECK_STOP", "1");

}  // namespace

std::string Checked::reportsOfBody(const std::string& body) {
  std::vector<int> in(64);
  std::iota(in.begin(), in.end(), 0);
  return reportsOf(
      "kernel void test(global int* in, global int* out) { local int tile[32]; "
      "int i = get_global_id(0), l = get_local_id(0);\n" +
          body + "}",
      {64, 32}, in, std::vector<int>(64));
}

std::string Checked::reportsSince(size_t first) const {
  EXPECT_TRUE(isTurnedOn);
  std::string reports;
  bool hasFailed = false;
  for (const std::vector<std::string> all = messages(); first < all.size(); ++first) {
    hasFailed |= all[first].find("checked mode found") != std::string::npos;
    if (!hasFailed) reports += all[first];
  }
  EXPECT_EQ(hasFailed, reports.find("error: ") != std::string::npos) << reports;
  return reports;
}

}  // namespace weft::test
