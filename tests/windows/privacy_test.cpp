// Which files the cache may trust.
#include "os/windows/privacy.h"

#include <gtest/gtest.h>

#include <sddl.h>

#include "os/private_file.h"
#include "support/temporary_folder.h"

namespace weft::test {
namespace {

// `rights` are what everyone is given, in the letters of Windows's language for that.
bool isTrustedWith(const std::string& rights) {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() + "/file";
  folder.write("file", "");
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  char* user = nullptr;
  EXPECT_TRUE(ConvertSidToStringSidA(currentUser(), &user));
  EXPECT_TRUE(ConvertStringSecurityDescriptorToSecurityDescriptorA(
      ("D:P(A;;FA;;;" + std::string(user) + ")(A;;" + rights + ";;;WD)").c_str(), SDDL_REVISION_1,
      &descriptor, nullptr));
  EXPECT_TRUE(SetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, descriptor));
  LocalFree(descriptor);
  LocalFree(user);
  return static_cast<bool>(PrivateFile(path.string(), PrivateFile::Mode::read, Links::refuse));
}

TEST(Privacy, AllowsOthersToReadButNotToWrite) {
  EXPECT_TRUE(isTrustedWith("FR"));
  EXPECT_FALSE(isTrustedWith("FW"));
}

}  // namespace
}  // namespace weft::test
