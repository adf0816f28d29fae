#include "tools/shell.h"

#include <fmt/core.h>

#include <sys/wait.h>

#include <regex>

#include "support/linux/fork.h"

namespace weft::test {

Shell::Shell() {
  write("twice.cl", "kernel void twice(global int* a) { a[get_global_id(0)] *= 2; }\n");
  std::filesystem::create_directory(path() + "/vendors");
}

std::string Shell::run(const std::string& command, int expectedExitCode) const {
  const std::string script = fmt::format(
      R"(exec 2>&1 </dev/null; cd '{0}'; unset OCL_ICD_FILENAMES WEFT_CACHE_SIZE WEFT_CPU WEFT_WIDTH
         export BUILD='{1}' CMAKE='{2}' CPACK='{3}' CLANG='{4}' PATH='{1}:{1}/tests/tools':$PATH
         export OCL_ICD_VENDORS='{0}/vendors' XDG_CACHE_HOME='{0}/cache'
         {5}; exit $?)",
      path(), WEFT_BUILD_DIR, WEFT_CMAKE, WEFT_CPACK, WEFT_CLANG, command);
  // NOLINTNEXTLINE(bugprone-command-processor): the shell is how users meet the command.
  std::FILE* pipe = popen(script.c_str(), "r");
  std::string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int status = pclose(pipe);
  EXPECT_EQ(WEXITSTATUS(status), expectedExitCode) << command << "\n" << output;
  return WEFT_HAS_ASAN ? std::regex_replace(output, std::regex(stackSwitchNote), "") : output;
}

}  // namespace weft::test
