#include "api/identity.h"

#include "compiler/features.h"

namespace weft {

cl_name_version nameVersion(std::string_view name, cl_version version) {
  cl_name_version result{version, {}};
  name.copy(result.name, sizeof result.name - 1);
  return result;
}

std::vector<cl_name_version> extensionsWithVersion() {
  std::vector<cl_name_version> result;
  for (const Feature& feature : features())
    if (feature.isExtension()) result.push_back(nameVersion(feature.name, feature.version));
  return result;
}

std::string extensionNames() {
  std::string result;
  for (const Feature& feature : features())
    if (feature.isExtension()) result.append(result.empty() ? "" : " ").append(feature.name);
  return result;
}

}  // namespace weft
