#include "tools/command/diagnosis.h"

#include <fmt/format.h>

namespace weft {
namespace {

void say(std::string_view label, std::string_view text) {
  fmt::print("{:9}{}\n", label, text);
  std::fflush(stdout);
}

}  // namespace

void Diagnosis::fine(std::string_view fact) { say("ok", fact); }

void Diagnosis::warning(std::string_view fact) { say("warning", fact); }

void Diagnosis::problem(std::string_view fact, std::string_view remedy) {
  hasProblem_ = true;
  say("PROBLEM", fact);
  say("", remedy);
}

}  // namespace weft
