// A kernel of a family while it runs. It checks what the work-items ask for, and passes that on.
#pragma once

#include "runtime/children/family.h"

namespace weft {

class RunningKernel final : public KernelInstance {
 public:
  RunningKernel(Family& family, const KernelInfo& info, std::shared_ptr<Completion> completion)
      : family_(family), info_(info), completion_(std::move(completion)) {}

  int enqueue(const ChildOrder& order, const ChildKernel* kernel) noexcept override;
  uint32_t askAboutBlock(size_t block, BlockQuestion question, const BlockRange* range,
                         uint32_t count) noexcept override;
  QueueId defaultQueue() noexcept override;
  EventId createEvent() noexcept override;
  bool isEvent(EventId event) noexcept override;
  void addReferences(EventId event, int count) noexcept override;
  void setStatus(EventId event, int status) noexcept override;
  void captureTimes(EventId event, std::byte* times) noexcept override;

 private:
  template <class Work>
  cl_int attempt(const char* function, Work work) noexcept;
  static std::optional<NDRange> checkedRange(const KernelInfo& block, const BlockRange& range);
  std::optional<ChildLaunch> checkedLaunch(const ChildKernel& kernel) const;

  Family& family_;
  const KernelInfo& info_;
  std::shared_ptr<Completion> completion_;
};

}  // namespace weft
