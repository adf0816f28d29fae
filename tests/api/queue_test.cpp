// Queues, events and the order in which commands run. A fault here tends to show as a hang.
#include <deque>
#include <future>
#include <latch>

#include "support/fixture.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Events = std::vector<cl_event>;

cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

class Queues : public Fixture {
 protected:
  QueueHandle queueWith(cl_command_queue_properties flags) {
    return create(clCreateCommandQueue, context.get(), device, flags);
  }
  EventHandle userEvent() { return create(clCreateUserEvent, context.get()); }

  // clEnqueueSVMFree is the simplest command that runs a function of ours.
  EventHandle enqueue(cl_command_queue target, std::function<void()> work,
                      const Events& after = {}) {
    const auto call = [](cl_command_queue, cl_uint, void**, void* function) {
      (*static_cast<std::function<void()>*>(function))();
    };
    EventHandle event;
    check(clEnqueueSVMFree(target, 0, nullptr, call, keep(std::move(work)), after.size(),
                           after.empty() ? nullptr : after.data(), event.out()));
    return event;
  }

  static void on(cl_event event, cl_int trigger, std::function<void(cl_int)> callback) {
    const auto call = [](cl_event, cl_int status, void* function) {
      using Callback = std::function<void(cl_int)>;
      (*std::unique_ptr<Callback>(static_cast<Callback*>(function)))(status);
    };
    check(clSetEventCallback(event, trigger, call, new auto(std::move(callback))));
  }

  const EventHandle gate = userEvent();
  const QueueHandle unordered = queueWith(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const std::function<void()> nothing = [] {};

 private:
  void* keep(std::function<void()> work) {
    const std::scoped_lock lock(mutex_);
    return &work_.emplace_back(std::move(work));
  }

  std::mutex mutex_;
  std::deque<std::function<void()>> work_;
};

TEST_F(Queues, CheckTheirProperties) {
  using List = std::vector<cl_queue_properties>;
  const auto attempt = [&](const List& list) {
    return errorOf(clCreateCommandQueueWithProperties, context.get(), device, list.data());
  };
  constexpr cl_queue_properties flags = CL_QUEUE_PROPERTIES;
  EXPECT_REFUSED(attempt({flags, 1 << 9, 0}), CL_INVALID_VALUE, "unknown bits 0x200");
  EXPECT_REFUSED(attempt({flags, 0, flags, 0, 0}), CL_INVALID_VALUE, "twice");
  EXPECT_REFUSED(attempt({CL_QUEUE_SIZE, 64, 0}), CL_INVALID_VALUE, "CL_QUEUE_SIZE");
  EXPECT_REFUSED(attempt({flags, CL_QUEUE_ON_DEVICE, 0}), CL_INVALID_VALUE,
                 "without CL_QUEUE_OUT_OF_ORDER");

  const List list = {flags, CL_QUEUE_PROFILING_ENABLE, 0};
  const QueueHandle made =
      create(clCreateCommandQueueWithProperties, context.get(), device, list.data());
  EXPECT_EQ(info<List>(clGetCommandQueueInfo, made.get(), CL_QUEUE_PROPERTIES_ARRAY), list);
  EXPECT_EQ(info<List>(clGetCommandQueueInfo, unordered.get(), CL_QUEUE_PROPERTIES_ARRAY), List());
}

TEST_F(Queues, CheckWaitLists) {
  const Rig other;
  const EventHandle foreign = create(clCreateUserEvent, other.context.get());
  cl_event none = nullptr;
  const auto attempt = [&](cl_uint count, const cl_event* list) {
    return clEnqueueMarkerWithWaitList(queue, count, list, &none);
  };
  EXPECT_REFUSED(attempt(1, nullptr), CL_INVALID_EVENT_WAIT_LIST, "is NULL");
  EXPECT_REFUSED(attempt(0, gate.address()), CL_INVALID_EVENT_WAIT_LIST, "is not NULL");
  EXPECT_REFUSED(attempt(1, &none), CL_INVALID_EVENT_WAIT_LIST, "an element");
  EXPECT_REFUSED(attempt(1, foreign.address()), CL_INVALID_CONTEXT, "another context");
  EXPECT_EQ(none, nullptr);
  EXPECT_REFUSED(clEnqueueWaitForEvents(queue, 1, &none), CL_INVALID_EVENT, "event_list");
  EXPECT_REFUSED(clWaitForEvents(2, Events{gate, foreign}.data()), CL_INVALID_CONTEXT, "context");
}

TEST_F(Queues, SetAUserEventOnce) {
  EXPECT_EQ(statusOf(gate), CL_SUBMITTED);
  EXPECT_REFUSED(clSetUserEventStatus(gate, CL_RUNNING), CL_INVALID_VALUE, "execution_status");
  EXPECT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_REFUSED(clSetUserEventStatus(gate, -1), CL_INVALID_OPERATION, "already");
  EXPECT_REFUSED(clSetUserEventStatus(enqueue(queue, nothing), 0), CL_INVALID_EVENT, "command");
  EXPECT_OK(clFinish(queue));
}

TEST_F(Queues, ProceedWhenNobodyWaitsOrFlushes) {
  std::promise<void> ran;
  enqueue(queue, [&] { ran.set_value(); });
  queue.reset();
  EXPECT_EQ(ran.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);

  const EventHandle polled = enqueue(unordered, nothing, {gate});
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  while (statusOf(polled) != CL_COMPLETE) std::this_thread::yield();
}

TEST_F(Queues, RunABriefCommandAtOnceUnlessAnotherComesFirst) {
  const MemHandle buffer = createBuffer(sizeof(int));
  const int value = 1;
  const auto write = [&] {
    EventHandle event;
    check(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 0, nullptr, event.out()));
    return statusOf(event);
  };
  EXPECT_EQ(write(), CL_COMPLETE);
  enqueue(queue, nothing, {gate});
  EXPECT_EQ(write(), CL_SUBMITTED);
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clFinish(queue));
}

TEST_F(Queues, OutOfOrderOvertakeUntilABarrier) {
  std::string order;
  enqueue(unordered, [&] { order += "b"; }, {gate});
  EventHandle marker;
  ASSERT_OK(clEnqueueMarker(unordered, marker.out()));
  ASSERT_OK(clWaitForEvents(1, enqueue(unordered, [&] { order += "a"; }).address()));
  ASSERT_OK(clEnqueueBarrier(unordered));
  enqueue(unordered, [&] { order += "c"; });
  ASSERT_OK(clFlush(unordered));
  EXPECT_EQ(statusOf(marker), CL_SUBMITTED);
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_OK(clFinish(unordered));
  EXPECT_EQ(order, "abc");
  EXPECT_EQ(statusOf(marker), CL_COMPLETE);
}

TEST_F(Queues, AreNotHeldUpByABlockedOne) {
  std::latch release(1);
  enqueue(queue, [&] { release.wait(); });
  EXPECT_OK(clWaitForEvents(1, enqueue(unordered, nothing).address()));
  enqueue(unordered, [&] { release.count_down(); });
  EXPECT_OK(clFinish(queue));
  EXPECT_OK(clFinish(unordered));
}

TEST_F(Queues, FailWhatWaitsForAFailedEvent) {
  std::string ran;
  const EventHandle direct = enqueue(queue, [&] { ran += "direct"; }, {gate});
  const EventHandle indirect = enqueue(unordered, [&] { ran += "indirect"; }, {direct});
  enqueue(queue, [&] { ran += "later"; });
  std::promise<cl_int> ofGate;
  std::promise<cl_int> ofIndirect;
  on(gate, CL_COMPLETE, [&](cl_int status) { ofGate.set_value(status); });
  on(indirect, CL_COMPLETE, [&](cl_int status) { ofIndirect.set_value(status); });
  ASSERT_OK(clSetUserEventStatus(gate, -77));

  constexpr cl_int failed = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  EXPECT_REFUSED(clWaitForEvents(1, indirect.address()), failed, "event_list[0]");
  EXPECT_EQ(ofGate.get_future().get(), -77);
  EXPECT_EQ(ofIndirect.get_future().get(), failed);
  int value = 0;
  EXPECT_REFUSED(clEnqueueReadBuffer(queue, createBuffer(4), CL_TRUE, 0, 4, &value, 1,
                                     gate.address(), nullptr),
                 failed, "event_wait_list");
  EXPECT_EQ(ran, "later");
}

TEST_F(Queues, ReportACommandThatFailsWhileItRuns) {
  void* notShared = this;
  EventHandle event;
  ASSERT_OK(clEnqueueSVMFree(queue, 1, &notShared, nullptr, nullptr, 0, nullptr, event.out()));
  ASSERT_OK(clFinish(queue));
  EXPECT_EQ(statusOf(event), CL_INVALID_VALUE);
  EXPECT_THAT(messages(), ElementsAre(testing::HasSubstr("clEnqueueSVMFree failed")));
}

TEST_F(Queues, CallEachCallbackWithItsOwnStatus) {
  std::vector<cl_int> seen;
  std::latch all(3);
  const EventHandle event = enqueue(queue, nothing, {gate});
  for (const cl_int trigger : {CL_COMPLETE, CL_RUNNING, CL_SUBMITTED})
    on(event, trigger, [&](cl_int status) { seen.push_back(status), all.count_down(); });
  EXPECT_THAT(seen, ElementsAre(CL_SUBMITTED));
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  all.wait();
  on(event, CL_RUNNING, [&](cl_int status) { seen.push_back(status); });
  EXPECT_THAT(seen, ElementsAre(CL_SUBMITTED, CL_RUNNING, CL_COMPLETE, CL_RUNNING));
}

TEST_F(Queues, LetCallbacksEnqueueReleaseAndSetEvents) {
  const EventHandle done = userEvent();
  cl_event first = enqueue(queue, nothing, {gate}).take();
  on(first, CL_COMPLETE, [&](cl_int) {
    clReleaseEvent(first);
    on(enqueue(queue, nothing), CL_COMPLETE, [&](cl_int) { clSetUserEventStatus(done, 0); });
  });
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  EXPECT_OK(clWaitForEvents(1, done.address()));
}

TEST_F(Queues, UnwindLongChainsWithoutRecursion) {
  constexpr int length = 100'000;
  for (cl_command_queue target : {queue.get(), unordered.get()}) {
    std::vector<EventHandle> links(length);
    for (EventHandle& link : links) link = userEvent();
    for (int i = 1; i < length; ++i)
      on(links[i - 1], CL_COMPLETE, [&, i](cl_int) { clSetUserEventStatus(links[i], 0); });
    int count = 0;
    EventHandle last = enqueue(target, nothing, {links.back()});
    for (int i = 0; i < length; ++i)
      last = enqueue(target, [&, i] { count += count == i; }, {last});
    ASSERT_OK(clSetUserEventStatus(links.front(), CL_COMPLETE));
    ASSERT_OK(clFinish(target));
    EXPECT_EQ(count, length);
  }
}

TEST_F(Queues, HonourRandomDependenciesFromManyThreads) {
  const QueueHandle third = queueWith(CL_QUEUE_PROFILING_ENABLE);
  const cl_command_queue targets[] = {queue, unordered, third};
  std::atomic<int> early = 0;
  std::atomic<int> runs = 0;
  const auto work = [&](unsigned seed) {
    std::mt19937 random(seed);
    std::vector<EventHandle> events;
    events.push_back(enqueue(queue, nothing));
    for (int i = 0; i < 2000; ++i) {
      cl_event before = events[events.size() - 1 - random() % std::min<size_t>(events.size(), 8)];
      cl_command_queue target = targets[random() % 3];
      events.push_back(
          enqueue(target, [&, before] { early += statusOf(before) != 0, ++runs; }, {before}));
      switch (random() % 32) {
        case 0: check(clFinish(target)); break;
        case 1: check(clFlush(target)); break;
        case 2: check(clEnqueueBarrier(target)); break;
        case 3: check(clWaitForEvents(1, events.back().address())); break;
        default: break;
      }
    }
    for (cl_command_queue target : targets) check(clFinish(target));
  };
  std::vector<std::jthread> threads(4);
  for (unsigned seed = 0; seed < threads.size(); ++seed) threads[seed] = std::jthread(work, seed);
  threads.clear();
  EXPECT_EQ(early, 0);
  EXPECT_EQ(runs, 8000);
}

// The last command of the other queue is not one that the waiting thread needs.
TEST_F(Queues, PassAChainBackAndForthAndGoOnBeyondIt) {
  const QueueHandle other = queueWith(0);
  for (const bool waits : {true, false}) {
    const EventHandle start = userEvent();
    std::vector<int> order;
    std::vector<EventHandle> hops;
    hops.reserve(100);
    for (int hop = 0; hop < 100; ++hop)
      hops.push_back(enqueue(hop % 2 ? queue : other, [&order, hop] { order.push_back(hop); },
                             {hops.empty() ? start : hops.back()}));
    std::promise<void> chainHasEnded;
    const EventHandle beyond = enqueue(other, [&] { chainHasEnded.get_future().wait(); });
    ASSERT_OK(clSetUserEventStatus(start, CL_COMPLETE));
    if (waits) {
      ASSERT_OK(clFinish(queue));
    }
    while (statusOf(hops.back()) != CL_COMPLETE) std::this_thread::yield();
    chainHasEnded.set_value();
    while (statusOf(beyond) != CL_COMPLETE) std::this_thread::yield();
    EXPECT_TRUE(order.size() == 100 && std::ranges::is_sorted(order));
  }
}

TEST_F(Queues, ProfileOnTheHostTimer) {
  const QueueHandle profiled = queueWith(CL_QUEUE_PROFILING_ENABLE);
  const auto now = [&] {
    cl_ulong time = 0;
    check(clGetHostTimer(device, &time));
    return time;
  };
  const cl_ulong before = now();
  cl_ulong during = 0;
  const EventHandle event = enqueue(profiled, [&] { during = now(); }, {gate});
  const auto attempt = [](cl_event subject) {
    return clGetEventProfilingInfo(subject, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr);
  };
  EXPECT_REFUSED(attempt(event), CL_PROFILING_INFO_NOT_AVAILABLE, "CL_COMPLETE");
  EXPECT_REFUSED(attempt(gate), CL_PROFILING_INFO_NOT_AVAILABLE, "user event");
  ASSERT_OK(clSetUserEventStatus(gate, CL_COMPLETE));
  ASSERT_OK(clFinish(profiled));
  const auto at = [&](cl_profiling_info step) {
    return info<cl_ulong>(clGetEventProfilingInfo, event.get(), step);
  };
  EXPECT_TRUE(std::ranges::is_sorted(
      std::array{before, at(CL_PROFILING_COMMAND_QUEUED), at(CL_PROFILING_COMMAND_SUBMIT),
                 at(CL_PROFILING_COMMAND_START), during, at(CL_PROFILING_COMMAND_END), now()}));
}

}  // namespace
}  // namespace weft::test
