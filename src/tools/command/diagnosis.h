// What `weft doctor` finds, printed as it goes, since a later step may hang in another's driver.
#pragma once

#include <string_view>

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

}  // namespace weft
