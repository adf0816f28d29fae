// A folder that lasts as long as a test.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <random>

namespace weft::test {

// Its name has a space and an accent.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    EXPECT_TRUE(std::filesystem::create_directory(path_));
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  const std::string& path() const { return path_; }
  std::string includeOption() const { return " -I\"" + path_ + "\""; }
  void write(const std::string& name, const std::string& text) const {
    const std::filesystem::path file = path_ + "/" + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
  }

 private:
  static std::string uniqueName() {
    const auto time = std::chrono::steady_clock::now().time_since_epoch().count();
    return std::to_string(std::random_device()()) + "-" + std::to_string(time);
  }

  std::string path_ = testing::TempDir() + "weft é " + uniqueName();
};

}  // namespace weft::test
