// What `weft doctor` finds, printed as it goes, since a later step may hang in another's driver.
#pragma once

#include <functional>
#include <string>

namespace weft {

class Diagnosis {
 public:
  static void fine(std::string_view fact);
  // Something that does not keep a program from seeing the driver.
  static void warning(std::string_view fact);
  void problem(std::string_view fact, std::string_view remedy);

  bool hasProblem() const { return hasProblem_; }

 private:
  bool hasProblem_ = false;
};

// Runs `work` in a child process, since a broken library may crash whoever loads it. Returns its
// result, or throws what it threw or the signal that ended it.
std::string inQuarantine(const std::function<std::string()>& work);

}  // namespace weft
