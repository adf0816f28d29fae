#include "compiler/frontend/options.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

#include "support/error.h"

namespace weft {
namespace {

using llvm::is_contained;
using llvm::StringRef;

constexpr StringRef clangFlags[] = {
    "-cl-fast-relaxed-math", "-cl-finite-math-only",          "-cl-mad-enable",
    "-cl-no-signed-zeros",   "-cl-single-precision-constant", "-cl-unsafe-math-optimizations"};

// Each allows what Weft has no use for, or asks for what it always does.
constexpr StringRef hints[] = {"-cl-fp32-correctly-rounded-divide-sqrt",
                               "-cl-no-subgroup-ifp",
                               "-cl-opt-disable",
                               "-O0",
                               "-O1",
                               "-O2",
                               "-O3"};

// Options of other vendors' compilers that only tune their code, or ask for reports and files.
constexpr StringRef foreignPrefixes[] = {
    "-cl-nv-",    "-nv-",       "-cl-amd-", "-fbin-",    "-fno-bin-",    "-save-temps",
    "-frontend=", "-cl-intel-", "-ze-",     "-cl-arm-",  "-cl-qcom-",    "-qcom-",
    "-cl-img-",   "-cl-viv-",   "-fsc-",    "-fkernel-", "-fno-kernel-", "-auto-prefetch-level"};
constexpr StringRef foreignFlags[] = {"-O",
                                      "-O4",
                                      "-O5",
                                      "-Os",
                                      "-Oz",
                                      "-legacy",
                                      "-falias",
                                      "-fuse-native",
                                      "-fno-alias",
                                      "-cl-no-prera-scheduling",
                                      "-cl-poison-unsupported-fp64-kernels",
                                      "-cl-take-global-address"};
// These are followed by a word for the vendor's back end.
constexpr StringRef foreignWithValue[] = {"-mllvm", "-igc_opts"};

// Each version of C++ for OpenCL builds on one of OpenCL C.
struct Language {
  StringRef name;
  unsigned version;
  unsigned cxxVersion = 0;
};

constexpr Language languages[] = {
    {"CL1.0", 100},      {"CL1.1", 110},         {"CL1.2", 120},
    {"CL2.0", 200},      {"CL3.0", 300},         {"CL3.1", 310},
    {"CLC++", 200, 100}, {"CLC++1.0", 200, 100}, {"CLC++2021", 300, 202100}};

// The length of the character constant at the start of `text`, or zero.
size_t characterConstantLength(StringRef text) {
  if (!text.starts_with("'")) return 0;
  if (!text.substr(1).starts_with("\\")) return text.substr(2).starts_with("'") ? 3 : 0;
  const size_t close = text.find('\'', 3);
  return close <= StringRef(R"('\x00)").size() ? close + 1 : 0;
}

// Splits options into words, much as a shell does. Quotes group and are dropped, but those of a
// character constant stay, and so does a backslash that escapes nothing.
class Words {
 public:
  Words(StringRef text, cl_int invalidCode) : rest_(text), invalidCode_(invalidCode) {
    rest_.consume_front("\xEF\xBB\xBF");
  }

  std::optional<std::string> next() {
    do rest_ = rest_.ltrim();
    while (rest_.consume_front("\\\n") || rest_.consume_front("\\\r\n"));
    if (rest_.empty()) return std::nullopt;
    std::string word;
    while (!rest_.empty() && !llvm::isSpace(rest_.front())) readPart(word);
    return word;
  }

  StringRef rest() const { return rest_; }

  // Takes the next word if it is no option.
  void skipValue() {
    if (!rest_.ltrim().starts_with("-")) next();
  }

  // The value of a two-character option: the rest of `word`, or else the next word.
  std::string valueOf(StringRef word) {
    if (word.size() > 2) return word.drop_front(2).str();
    auto value = next();
    require(value.has_value(), invalidCode_, "options ends with {}, which needs a value",
            word.str());
    return *value;
  }

 private:
  StringRef take(size_t count) {
    const StringRef taken = rest_.take_front(count);
    rest_ = rest_.substr(count);
    return taken;
  }

  void readPart(std::string& word) {
    if (rest_.consume_front("\"")) {
      readDoubleQuoted(word);
    } else if (rest_.consume_front(R"(\")")) {
      // A string literal may hold spaces without a second pair of quotes round it.
      word += '"';
      if (const size_t close = rest_.find(R"(\")"); close != StringRef::npos) {
        word += take(close);
        word += take(2).back();
      }
    } else if (rest_.starts_with("\\ ") || rest_.starts_with("\\'")) {
      word += take(2).back();
    } else if (const size_t length = characterConstantLength(rest_);
               length && StringRef(word).contains('=')) {
      word += take(length);
    } else if (const bool opens = word.size() <= 2 || word.back() == '=';
               opens && rest_.front() == '\'' && rest_.substr(1).contains('\'')) {
      word += take(rest_.find('\'', 1) + 1).drop_front().drop_back();
    } else {
      word += take(1);
    }
  }

  void readDoubleQuoted(std::string& word) {
    while (!rest_.consume_front("\"")) {
      require(!rest_.empty(), invalidCode_, "options has a double quote that is never closed");
      const bool isEscape = rest_.starts_with(R"(\")") || rest_.starts_with(R"(\\)");
      word += take(isEscape ? 2 : 1).back();
    }
  }

  StringRef rest_;
  cl_int invalidCode_;
};

std::string undefinition(StringRef macro, cl_int invalidCode) {
  const StringRef name = macro.take_until([](char c) { return StringRef("=( \t").contains(c); });
  const auto isNamePart = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$' || !llvm::isASCII(c);
  };
  require(!name.empty() && !llvm::isDigit(name.front()) && llvm::all_of(name, isNamePart),
          invalidCode, "options has \"{}\" where the name of a macro should be", macro.str());
  return "#undef " + name.str() + "\n";
}

std::string definition(StringRef macro, cl_int invalidCode) {
  macro = macro.take_until([](char c) { return c == '\n' || c == '\r'; });
  const auto [head, body] = macro.split('=');
  // The empty line keeps a final backslash from joining the next directive to this one.
  return fmt::format("{}#define {} {}\n\n", undefinition(macro, invalidCode), head.str(),
                     macro.contains('=') ? body.str() : "1");
}

const Language& languageNamed(StringRef name, cl_int invalidCode) {
  for (const Language& language : languages)
    if (name.equals_insensitive(language.name)) return language;
  fail(invalidCode,
       "options has -cl-std={}, but the versions are CL1.0 to CL1.2, CL2.0, CL3.0, CL3.1, CLC++, "
       "CLC++1.0 and CLC++2021",
       name.str());
}

bool isWarningOption(StringRef word) {
  return word.size() > 2 && word.starts_with("-W") && !word.contains(',');
}

// Returns false if the word is none of those that WarningOptions holds.
bool readWarningOption(StringRef word, Words& words, WarningOptions& options) {
  if (word == "-Werror") return options.warningsAreErrors = true;
  if (word == "-w") return options.hidesWarnings = true;
  const auto startsWord = [&](StringRef prefix) { return word.starts_with(prefix); };
  if (is_contained(foreignWithValue, word)) {
    words.next();
  } else if (llvm::any_of(foreignPrefixes, startsWord)) {
    if (!word.contains('=')) words.skipValue();  // As in "-cl-nv-maxrregcount 32".
  } else if (!is_contained(foreignFlags, word)) {
    return false;
  }
  options.foreign.push_back(word.str());
  return true;
}

// Of -I and its folder at the start of `text`, in which only quotes group. Zero if that is not
// there.
size_t folderOptionLength(StringRef text) {
  static const llvm::Regex option(
      R"(^[[:space:]]*("-I[^"]*"|-I[[:space:]]*('[^']*')?)("[^"]*"|[^"[:space:]])*)");
  llvm::SmallVector<StringRef> groups;
  return option.match(text, &groups) ? groups[0].size() : 0;
}

}  // namespace

std::string withSlashesInFolders(std::string_view text, cl_int invalidCode) {
  std::string result;
  for (StringRef rest = text; !rest.empty();) {
    size_t length = folderOptionLength(rest);
    if (length > 0) {
      std::ranges::replace_copy(rest.take_front(length), std::back_inserter(result), '\\', '/');
    } else {
      Words words(rest, invalidCode);
      words.next();
      length = rest.size() - words.rest().size();
      result += rest.take_front(length);
    }
    rest = rest.drop_front(length);
  }
  return result;
}

CompileOptions parseCompileOptions(std::string_view text, cl_int invalidCode) {
  CompileOptions options;
  Words words(text, invalidCode);
  while (const auto next = words.next()) {
    StringRef word = *next;
    if (readWarningOption(word, words, options)) continue;
    if (word.starts_with("-D")) {
      options.macros += definition(words.valueOf(word), invalidCode);
    } else if (word.starts_with("-U")) {
      options.macros += undefinition(words.valueOf(word), invalidCode);
    } else if (word.starts_with("-I")) {
      options.includeFolders.push_back(words.valueOf(word));
    } else if (word.consume_front("-cl-std=")) {
      const Language& language = languageNamed(word, invalidCode);
      options.languageVersion = language.version;
      options.cxxVersion = language.cxxVersion;
    } else if (word == "-cl-kernel-arg-info") {
      options.keepsArgumentInfo = true;
    } else if (word == "-cl-uniform-work-group-size") {
      options.requiresUniformGroups = true;
    } else if (word == "-gline-tables-only") {
      options.keepsLines = true;
    } else if (word == "-g") {
      options.keepsLines = options.isForDebugger = true;
    } else if (word == "-cl-denorms-are-zero") {
      options.flushesDenormals = true;
    } else if (word == "-cl-strict-aliasing" || word == "-fno-strict-aliasing") {
      options.assumesStrictAliasing = word == "-cl-strict-aliasing";
    } else if (is_contained(clangFlags, word) || isWarningOption(word)) {
      options.clangFlags.push_back(*next);
    } else {
      require(word.empty() || is_contained(hints, word), invalidCode,
              "options has \"{}\", which is not a compiler option", *next);
    }
  }
  return options;
}

// Applications often give the linker their compiler's options, which then have no effect.
LinkOptions parseLinkOptions(std::string_view text) {
  LinkOptions options;
  bool enablesLinkOptions = false;
  Words words(text, CL_INVALID_LINKER_OPTIONS);
  while (const auto next = words.next()) {
    const StringRef word = *next;
    if (readWarningOption(word, words, options)) continue;
    if (word == "-create-library") {
      options.createsLibrary = true;
    } else if (word == "-enable-link-options") {
      enablesLinkOptions = true;
    } else if (word == "-cl-denorms-are-zero") {
      options.flushesDenormals = true;
    } else {
      require(word.empty() || is_contained(clangFlags, word) || is_contained(hints, word) ||
                  word == "-cl-kernel-arg-info" || word == "-cl-strict-aliasing" ||
                  word.starts_with("-g") || word.starts_with("-cl-std="),
              CL_INVALID_LINKER_OPTIONS, "options has \"{}\", which is not a linker option", *next);
    }
  }
  require(options.createsLibrary || !enablesLinkOptions, CL_INVALID_LINKER_OPTIONS,
          "options has -enable-link-options without -create-library");
  return options;
}

}  // namespace weft
