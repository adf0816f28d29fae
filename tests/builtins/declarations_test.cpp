// Every built-in that Clang's full header or ours declares for the device's features can be called,
// and links.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Verifier.h>

#include <cstdio>

#include "compiler/builtins/link_builtins.h"
#include "compiler/frontend/clang_arguments.h"
#include "compiler/frontend/frontend.h"
#include "compiler/frontend/source_files.h"
#include "compiler/lower/lower_images.h"

namespace weft {
namespace {

using llvm::StringRef;

// The driver's own front end never reads the full header, so the Clang program does.
std::string preprocessedHeaders(const std::string& optionText) {
  const CompileOptions options = parseCompileOptions(optionText, CL_INVALID_BUILD_OPTIONS);
  const std::string directives = preamble(options);
  const std::string command =
      fmt::format("'" WEFT_CLANG "' -cc1 -E -P '{}' -I'" WEFT_CLANG_HEADERS "' -I'" WEFT_TESTS_DIR
                  "/../kernels-runtime/include' <<'END'\n{}\n#include <opencl-c.h>\n#include "
                  "<weft_extra.h>\nEND",
                  llvm::join(clangArguments(options), "' '"),
                  directives.substr(0, directives.find("#include")));
  std::string text;
  FILE* output = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  for (char block[4096]; fgets(block, sizeof(block), output);)
    if (block[0] != '#') text += block;
  EXPECT_EQ(pclose(output), 0);
  return text;
}

// Some parameters have names. A name is a last word that follows a type and is not itself one.
std::string typeOf(StringRef parameter) {
  if (parameter.ends_with("]")) return "private " + parameter.split('[').first.str() + "*";
  const size_t split = parameter.find_last_of(" *\n") + 1;
  const StringRef base = parameter.substr(split).rtrim("0123456789");
  const bool isType = split == 0 || base.ends_with("_t") ||
                      llvm::is_contained({"char", "short", "int", "long"}, base);
  return (isType ? parameter : parameter.take_front(split)).str();
}

// One function for each declaration, which passes its parameters on.
std::pair<std::string, size_t> callersOfAll(StringRef headers) {
  std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  size_t count = 0;
  for (const StringRef declaration : llvm::split(headers, ';')) {
    if (!declaration.contains("overloadable")) continue;
    // A slip in Clang's header.
    if (declaration.contains("block_write") && declaration.contains("read_only")) continue;
    const auto [head, list] = declaration.rtrim().drop_back().rsplit('(');
    // The specification gives a read_write image no function with a level of detail.
    const bool hasLevel =
        list.contains("sampler_t") || (head.contains("write_image") && list.count(',') == 3);
    if (hasLevel && list.contains("read_write")) continue;
    const StringRef name = head.rtrim().substr(head.rtrim().find_last_of(" )*\n") + 1);
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    for (const StringRef parameter : llvm::split(list, ',')) {
      if (parameter.empty() || parameter == "void") continue;
      arguments.push_back(fmt::format("a{}", arguments.size()));
      parameters.push_back(typeOf(parameter.trim()) + " " + arguments.back());
    }
    source += fmt::format("void call{}({}) {{ (void){}({}); }}\n", count++,
                          llvm::join(parameters, ", "), name.str(), llvm::join(arguments, ", "));
  }
  return {source, count};
}

class Declarations : public testing::TestWithParam<const char*> {};

TEST_P(Declarations, AllLink) {
  const auto [source, count] = callersOfAll(preprocessedHeaders(GetParam()));
  EXPECT_GT(count, 9000);
  const BuildResult result = compileSource({source + "kernel void k() {}", GetParam()});
  ASSERT_TRUE(result.binary) << result.log;

  llvm::LLVMContext context;
  const auto module =
      llvm::cantFail(llvm::parseBitcodeFile({result.binary->code.bitcode, ""}, context));
  lowerImages(*module->getFunction("k"), {});
  std::string missing;
  for (const llvm::Function& function : *module)
    if (function.isDeclaration() && !function.use_empty() && !canProvideBuiltin(function.getName()))
      missing += llvm::demangle(function.getName()) + "\n";
  ASSERT_TRUE(missing.empty()) << missing;

  linkBuiltins(*module);
  EXPECT_FALSE(llvm::verifyModule(*module, &llvm::errs()));
}

// Pointers are to named address spaces in the one, and generic in the other.
INSTANTIATE_TEST_SUITE_P(, Declarations, testing::Values("-cl-std=CL1.2", "-cl-std=CL3.0"));

}  // namespace
}  // namespace weft
