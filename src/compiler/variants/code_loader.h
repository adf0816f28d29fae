// Loads a program's object files into this process, bound to one set of program-scope variables.
#pragma once

#include <map>

#include "compiler/instrument/debugger_entry.h"
#include "compiler/target/loaded_object.h"
#include "compiler/variants/object_files.h"

namespace weft {

struct LoadedVariant {
  LoadedObject code;
  Variant variant;
  std::unique_ptr<DebuggerEntry> debuggerEntry;
};

// Thread-safe.
class CodeLoader {
 public:
  // Allocates the variables, at their first values.
  explicit CodeLoader(std::shared_ptr<ObjectFiles> files);

  const std::shared_ptr<ObjectFiles>& files() const { return files_; }
  std::unique_ptr<LoadedVariant> load(const VariantName& name, const KernelObject& made) const;

 private:
  const std::shared_ptr<ObjectFiles> files_;
  std::map<std::string, void*> imports_;
  std::optional<LoadedObject> variables_;
};

}  // namespace weft
