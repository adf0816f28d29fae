#include "compiler/frontend/source_limits.h"

#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/expression_length.h"
#include "compiler/frontend/source_text.h"
#include "compiler/frontend/type_nesting.h"
#include "os/large_stack.h"

namespace weft {

using namespace clang;

namespace {

constexpr size_t mostWarnings = 1000;
// What it costs to enter a file, as if it were text. This bounds headers that include themselves.
constexpr size_t bytesPerInclusion = 1024;

class SourceLimits final : public ASTConsumer {
 public:
  explicit SourceLimits(CompilerInstance& compiler)
      : preprocessor_(compiler.getPreprocessor()), types_(compiler.getASTContext()) {}

  void HandleTagDeclDefinition(TagDecl* tag) override {
    if (auto* record = dyn_cast<RecordDecl>(tag)) types_.addDefinition(*record);
  }

  // It sees the tokens of directives and of macros' arguments, besides those for the parser.
  void onToken(Token& token) {
    if (!hasEnded_) {
      if (preprocessor_.getTokenCount() == parserTokens_)
        ++steps_;
      else
        onParserToken(token);
      isTokenTooLong_ =
          !token.isAnnotation() && token.getLength() > 64 << 10 && isMadeByMacro(token);
      check(token.getLocation());
    }
    if (hasEnded_) skipToEnd(token);
  }

  // Macros can multiply without ever yielding a token.
  void onExpansion(const Token& name) {
    ++steps_;
    check(name.getLocation());
    if (hasEnded_) name.getIdentifierInfo()->setHasMacroDefinition(false);
  }

  void onInclusion(FileID file, SourceLocation place) {
    textBytes_ += bytesPerInclusion + preprocessor_.getSourceManager().getFileIDSize(file);
    check(place);
  }

 private:
  void onParserToken(const Token& token) {
    parserTokens_ = preprocessor_.getTokenCount();
    expression_.add(token.getKind());
    types_.addNewTypes();
  }

  // By # or ##, each of which can double a token.
  bool isMadeByMacro(const Token& token) const {
    const SourceManager& sources = preprocessor_.getSourceManager();
    return sources.isWrittenInScratchSpace(sources.getSpellingLoc(token.getLocation()));
  }

  const char* findExcess() const {
    if (textBytes_ > largestSource) return "the source and its headers have more than 128 MiB";
    if (steps_ > 8'000'000) return "the macros take more than 8 million steps to expand";
    if (isTokenTooLong_) return "a macro makes a token of more than 64 KiB";
    if (parserTokens_ > 16'000'000)
      return "the source has more than 16 million tokens, macros expanded";
    if (expression_.current() > 250'000) return "this expression has more than 250,000 tokens";
    if (types_.deepest() > 1024) return "a type is nested more than 1,024 deep";
    if (types_.mostMembers() > 1'000'000)
      return "a structure has more than a million members, with those of its members";
    if (largeStackDepth() > size_t{32} << 20) return "the source is nested too deeply";
    return nullptr;
  }

  void check(SourceLocation place) {
    DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    if (diagnostics.getNumWarnings() >= mostWarnings) diagnostics.setIgnoreAllWarnings(true);
    const char* excess = hasEnded_ ? nullptr : findExcess();
    if (!excess) return;
    diagnostics.Report(place, diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal, "%0"))
        << excess;
    hasEnded_ = true;
  }

  // Clang cannot be stopped in the middle of a construct, but it copes with one that is cut short.
  // So the token becomes the end of its file, directive or macro argument.
  void skipToEnd(Token& token) {
    const auto isEnd = [&] { return token.isOneOf(tok::eof, tok::eod); };
    if (isEnd()) return;
    // A directive on the way loses its name, and is not obeyed. The parenthesis of a macro's call
    // was seen ahead, and Clang would read on past an end in its place.
    if (isSkipping_ || token.is(tok::l_paren)) {
      token.setKind(tok::unknown);
      token.setIdentifierInfo(nullptr);
      return;
    }
    isSkipping_ = true;
    while (!isEnd()) preprocessor_.LexUnexpandedToken(token);
    isSkipping_ = false;
  }

  Preprocessor& preprocessor_;
  ExpressionLength expression_;
  TypeNesting types_;
  size_t textBytes_ = 0;
  size_t steps_ = 0;  // Expansions, and tokens that are not for the parser.
  size_t parserTokens_ = 0;
  bool isTokenTooLong_ = false;
  bool hasEnded_ = false;
  bool isSkipping_ = false;
};

class Callbacks final : public PPCallbacks {
 public:
  explicit Callbacks(SourceLimits& limits) : limits_(limits) {}

  void MacroExpands(const Token& name, const MacroDefinition&, SourceRange,
                    const MacroArgs*) override {
    limits_.onExpansion(name);
  }
  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind,
                        FileID, SourceLocation place) override {
    if (reason == LexedFileChangeReason::EnterFile) limits_.onInclusion(file, place);
  }

 private:
  SourceLimits& limits_;
};

}  // namespace

std::unique_ptr<ASTConsumer> enforceSourceLimits(CompilerInstance& compiler) {
  auto limits = std::make_unique<SourceLimits>(compiler);
  Preprocessor& preprocessor = compiler.getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<Callbacks>(*limits));
  preprocessor.setPreprocessToken(true);
  // The watcher is shown the very token that its reader will get.
  preprocessor.setTokenWatcher(
      [&limits = *limits](const Token& token) { limits.onToken(const_cast<Token&>(token)); });
  return limits;
}

}  // namespace weft
