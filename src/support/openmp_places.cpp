#include "support/openmp_places.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <string>

namespace weft {
namespace {

// Without one of these no runtime binds, and a question would start LLVM's for nothing.
bool isBindingAskedFor() {
  constexpr const char* names[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
                                   "KMP_AFFINITY", "KMP_HW_SUBSET"};
  return std::ranges::any_of(names, [](const char* name) { return std::getenv(name) != nullptr; });
}

// By name, since a plug-in's runtime is not in the global scope, and a Python package renames its
// own. The empty name stands for the program with that scope.
std::vector<std::string> possibleRuntimes() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, size_t, void* list) {
        const std::string_view path = library->dlpi_name;
        if (path.empty() || path.find("omp", path.rfind('/') + 1) != std::string_view::npos)
          static_cast<std::vector<std::string>*>(list)->emplace_back(path);
        return 0;
      },
      &paths);
  return paths;
}

// Empty if the library is no OpenMP runtime.
std::vector<Cpus> placesOf(void* library) {
  const auto countPlaces = reinterpret_cast<int (*)()>(dlsym(library, "omp_get_num_places"));
  const auto countCpus = reinterpret_cast<int (*)(int)>(dlsym(library, "omp_get_place_num_procs"));
  const auto listCpus =
      reinterpret_cast<void (*)(int, unsigned*)>(dlsym(library, "omp_get_place_proc_ids"));
  if (!countPlaces || !countCpus || !listCpus) return {};
  std::vector<Cpus> places;
  for (int place = 0; place < countPlaces(); ++place)
    listCpus(place, places.emplace_back(countCpus(place)).data());
  return places;
}

}  // namespace

CpuMask widenToOpenMpPlaces(const CpuMask& mask) {
  if (!isBindingAskedFor()) return mask;
  Cpus all = mask.cpus();
  for (const std::string& path : possibleRuntimes()) {
    void* library = dlopen(path.empty() ? nullptr : path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    const std::vector<Cpus> places = placesOf(library);
    dlclose(library);
    if (std::ranges::none_of(places, [&](const Cpus& place) { return CpuMask(place) == mask; }))
      continue;
    for (const Cpus& place : places) all.insert(all.end(), place.begin(), place.end());
  }
  return CpuMask(all);
}

}  // namespace weft
