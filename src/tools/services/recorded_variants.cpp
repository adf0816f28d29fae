#include "tools/services/recorded_variants.h"

#include <functional>
#include <numeric>

#include "compiler/frontend/frontend.h"
#include "compiler/serialize.h"
#include "tools/offline/supposed_launch.h"

namespace weft {
namespace {

// What an address means in a process. The child of a fork has its parent's addresses, so failing a
// record of its own, the latest of any process counts.
template <class Value>
class ByAddress {
 public:
  void set(int process, uint64_t address, Value value) {
    own_[{process, address}] = latest_[address] = std::move(value);
  }

  // Of the nearest address that is no higher, if `holds` agrees. Otherwise null.
  const Value* find(int process, uint64_t address, auto holds) const {
    if (auto own = own_.upper_bound({process, address}); own != own_.begin())
      if (--own; own->first.first == process && holds(address - own->first.second, own->second))
        return &own->second;
    auto any = latest_.upper_bound(address);
    if (any == latest_.begin()) return nullptr;
    --any;
    return holds(address - any->first, any->second) ? &any->second : nullptr;
  }

  const Value* find(int process, uint64_t address) const {
    return find(process, address, [](uint64_t offset, const Value&) { return offset == 0; });
  }

 private:
  std::map<std::pair<int, uint64_t>, Value> own_;
  std::map<uint64_t, Value> latest_;
};

std::shared_ptr<const Binary> buildWithLines(std::vector<SourceUnit> units) try {
  for (SourceUnit& unit : units) unit.options += " -gline-tables-only";
  return buildBinary({CL_PROGRAM_BINARY_TYPE_EXECUTABLE, std::move(units)}, "").binary;
} catch (const Error&) {
  return nullptr;
}

class Gatherer {
 public:
  void addSource(const ProfileRecord& record) {
    const auto units = deserialize<std::vector<SourceUnit>>(record.detail);
    if (!units || units->empty()) return;
    auto& program = byText_[record.detail];
    if (!program) program = std::make_shared<RecordedProgram>(byText_.size(), *units);
    programs_.set(record.process, record.subject, program);
  }

  void addCode(const ProfileRecord& record) {
    const std::optional<ProfiledCode> code = deserialize<ProfiledCode>(record.detail);
    const auto* found = code ? programs_.find(record.process, code->program) : nullptr;
    if (!found) return;
    RecordedProgram& program = **found;
    if (built_.insert(&program).second) program.withLines = buildWithLines(program.units);
    if (program.withLines && code->kernel >= program.withLines->code.indexCount()) return;

    std::vector<size_t>& siblings = byKernel_[{&program, code->kernel}];
    auto index = std::ranges::find(siblings, code->key,
                                   [&](size_t i) { return variants[i].codes[0].code.key; });
    if (index == siblings.end()) {
      index = siblings.insert(index, variants.size());
      variants.push_back({record.kernel, *found});
    }
    std::vector<SampledCode>& codes = variants[*index].codes;
    auto same = std::ranges::find(codes, code->digest,
                                  [](const SampledCode& known) { return known.code.digest; });
    if (same == codes.end()) same = codes.insert(same, {*code});
    codes_.set(record.process, code->address, {*index, same - codes.begin(), code->address});
    kernels_.set(record.process, record.subject, &siblings);
  }

  void addSamples(const ProfileRecord& record) {
    const auto holds = [&](uint64_t offset, const Place& place) {
      return offset < variants[place.variant].codes[place.code].code.size;
    };
    for (const uint64_t address : record.samples)
      if (const Place* place = codes_.find(record.process, address, holds))
        ++variants[place->variant].codes[place->code].samples[address - place->address];
  }

  void addLaunch(const ProfileRecord& record) {
    const auto* siblings = kernels_.find(record.process, record.subject);
    if (!siblings || std::ranges::min(record.localSize) == 0) return;
    const size_t best = std::ranges::max(**siblings, {}, [&](size_t index) {
      const RecordedVariant& variant = variants[index];
      if (!variant.program->withLines) return std::pair(0, index);
      const ProfiledCode& code = variant.codes[0].code;
      const VariantKey wanted = keyFor(variant.program->withLines->code.kernelAt(code.kernel),
                                       SupposedLaunch{record.globalSize, record.localSize});
      return std::pair(
          (code.key.localSize == wanted.localSize) + (code.key.extent == wanted.extent), index);
    });
    variants[best].launches.push_back(&record);
  }

  std::vector<RecordedVariant> variants;

 private:
  struct Place {
    size_t variant;
    ptrdiff_t code;
    uint64_t address;
  };

  std::map<std::string_view, std::shared_ptr<RecordedProgram>> byText_;
  std::set<const RecordedProgram*> built_;
  std::map<std::pair<const RecordedProgram*, size_t>, std::vector<size_t>> byKernel_;
  ByAddress<std::shared_ptr<RecordedProgram>> programs_;
  ByAddress<const std::vector<size_t>*> kernels_;
  ByAddress<Place> codes_;
};

}  // namespace

uint64_t SampledCode::sampleCount() const {
  uint64_t total = 0;
  for (const auto& [offset, count] : samples) total += count;
  return total;
}

KernelChoice RecordedVariant::choiceOf(const SampledCode& sampled) const {
  const ProfiledCode& code = sampled.code;
  return {program->withLines->code, code.kernel, code.key, code.level, code.plan};
}

const SampledCode& RecordedVariant::inUse() const {
  return *std::ranges::max_element(codes, {}, &SampledCode::sampleCount);
}

uint64_t RecordedVariant::sampleCount() const {
  return std::transform_reduce(codes.begin(), codes.end(), uint64_t{0}, std::plus(),
                               std::mem_fn(&SampledCode::sampleCount));
}

std::vector<RecordedVariant> variantsIn(std::span<const ProfileRecord> records,
                                        const std::optional<std::string>& onlyKernel) {
  Gatherer gatherer;
  for (const ProfileRecord& record : records) {
    const bool isWanted = !onlyKernel || record.kernel == *onlyKernel;
    if (record.activity == Activity::keepSource) gatherer.addSource(record);
    if (record.activity == Activity::loadCode && isWanted) gatherer.addCode(record);
    if (record.activity == Activity::launch && isWanted) gatherer.addLaunch(record);
    gatherer.addSamples(record);
  }
  std::ranges::sort(gatherer.variants, std::greater(), &RecordedVariant::sampleCount);
  return std::move(gatherer.variants);
}

}  // namespace weft
