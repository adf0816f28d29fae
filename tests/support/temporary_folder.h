// A folder that lasts as long as a test.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

namespace weft::test {

// Its name has a space and an accent.
class TemporaryFolder {
 public:
  TemporaryFolder() { EXPECT_TRUE(mkdtemp(path_.data())); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }
  std::string includeOption() const { return " -I\"" + path_ + "\""; }
  void write(const std::string& name, const std::string& text) const {
    const std::filesystem::path file = path_ + "/" + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text;
  }

 private:
  std::string path_ = testing::TempDir() + "weft é XXXXXX";
};

}  // namespace weft::test
