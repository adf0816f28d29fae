// Starting a program, whose name is the first word and is looked for as a shell does.
#pragma once

#include <string>
#include <vector>

namespace weft {

// Both are as those of user_program.h, but leave the environment as it is.
[[noreturn]] void becomeProcess(const std::vector<std::string>& words);
int runProcess(const std::vector<std::string>& words);

}  // namespace weft
