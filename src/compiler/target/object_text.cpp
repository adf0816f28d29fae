#include "compiler/target/object_text.h"

#include <llvm/Object/ObjectFile.h>

namespace weft {

using namespace llvm;

std::string_view textSectionOf(std::string_view object) {
  const auto file = expectedToOptional(object::ObjectFile::createObjectFile({object, "kernel"}));
  if (!file) return {};
  for (const object::SectionRef& section : (*file)->sections())
    if (expectedToOptional(section.getName()) == ".text")
      return expectedToOptional(section.getContents()).value_or("");
  return {};
}

}  // namespace weft
