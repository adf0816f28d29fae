#include "os/linux/openmp_places.h"

#include <link.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "os/shared_library.h"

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

// The system leaves out of a mask the CPUs that are absent, or outside the process's cpuset.
CpuMask usablePartOf(const CpuMask& mask) {
  const std::optional<CpuMask> own = CpuMask::ofThisThread();
  if (!own || !mask.apply()) return CpuMask();
  const CpuMask usable = CpuMask::ofThisThread().value_or(CpuMask());
  own->apply();
  return usable;
}

template <class Function>
Function* functionOf(void* library, const char* name) {
  return reinterpret_cast<Function*>(findSymbol(library, name));
}

// Empty unless the library is an OpenMP runtime, and `mask` is one of its places.
Cpus cpusOfPlaces(void* library, const CpuMask& mask) {
  const auto countPlaces = functionOf<int()>(library, "omp_get_num_places");
  const auto countCpusIn = functionOf<int(int)>(library, "omp_get_place_num_procs");
  const auto listCpusIn = functionOf<void(int, unsigned*)>(library, "omp_get_place_proc_ids");
  const auto countFirstCpus = functionOf<int()>(library, "omp_get_num_procs");
  if (!countPlaces || !countCpusIn || !listCpusIn || !countFirstCpus) return {};

  Cpus named;
  bool isAPlace = false;
  for (int place = 0; place < countPlaces(); ++place) {
    Cpus cpus(countCpusIn(place));
    listCpusIn(place, cpus.data());
    isAPlace = isAPlace || CpuMask(cpus) == mask;
    named.insert(named.end(), cpus.begin(), cpus.end());
  }
  if (!isAPlace) return {};

  // GNU's runtime takes GOMP_CPU_AFFINITY as it stands. Of the mask that the process started with,
  // it then tells only the size.
  const CpuMask usable = usablePartOf(CpuMask(named));
  const size_t limit = countFirstCpus();
  Cpus cpus;
  for (const unsigned cpu : named)
    if (cpus.size() < limit && usable.has(cpu) && std::ranges::count(cpus, cpu) == 0)
      cpus.push_back(cpu);
  return cpus;
}

}  // namespace

CpuMask widenToOpenMpPlaces(const CpuMask& mask) {
  if (!isBindingAskedFor()) return mask;
  Cpus all = mask.cpus();
  for (const std::string& path : possibleRuntimes()) {
    void* library = retainLoadedLibrary(path.empty() ? nullptr : path.c_str());
    if (!library) continue;
    std::ranges::copy(cpusOfPlaces(library, mask), std::back_inserter(all));
    releaseLibrary(library);
  }
  return CpuMask(all);
}

}  // namespace weft
