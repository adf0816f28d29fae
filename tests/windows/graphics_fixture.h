// What the tests of sharing have in common.
#pragma once

#include <windows.h>

#include "support/fixture.h"

namespace weft::test {

using Properties = std::vector<cl_context_properties>;

template <class Pointer>
cl_context_properties valueOf(Pointer* pointer) {
  return reinterpret_cast<cl_context_properties>(pointer);
}

struct HiddenWindow {
  ~HiddenWindow() { DestroyWindow(handle); }

  HWND handle =
      CreateWindowW(L"STATIC", L"", WS_POPUP, 0, 0, 16, 16, nullptr, nullptr, nullptr, nullptr);
};

class GraphicsFixture : public Fixture {
 protected:
  // Replaces the rig's context and queue. What the new context says is in `log`.
  void useContextWith(Properties properties) {
    properties.push_back(0);
    context = create(clCreateContext, properties.data(), 1, &device, collect, &log);
    queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  }

  // By both calls that create a context.
  void expectRefused(Properties properties, cl_int code, const std::string& words) {
    properties.push_back(0);
    EXPECT_EQ(errorOf(clCreateContext, properties.data(), 1, &device, collect, &log), code);
    expectSaid(words);
    EXPECT_EQ(
        errorOf(clCreateContextFromType, properties.data(), CL_DEVICE_TYPE_ALL, collect, &log),
        code);
    expectSaid(words);
  }

  void expectSaid(const std::string& words) {
    EXPECT_THAT(std::exchange(log, {}), testing::ElementsAre(testing::HasSubstr(words)));
  }

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
  }

  // Of the whole image.
  std::array<size_t, 3> sizeOf(cl_mem image) const {
    const auto ask = [&](cl_image_info name) {
      return std::max<size_t>(info<size_t>(clGetImageInfo, image, name), 1);
    };
    return {ask(CL_IMAGE_WIDTH), ask(CL_IMAGE_HEIGHT), ask(CL_IMAGE_DEPTH)};
  }

  // Expects the image to hold `before`, and then writes `after` to it.
  template <class T>
  void exchangePixels(cl_mem image, const std::vector<T>& before, const std::vector<T>& after) {
    const size_t origin[3] = {};
    std::vector<T> found(before.size());
    ASSERT_OK(clEnqueueReadImage(queue, image, CL_TRUE, origin, sizeOf(image).data(), 0, 0,
                                 found.data(), 0, nullptr, nullptr));
    EXPECT_EQ(found, before);
    ASSERT_OK(clEnqueueWriteImage(queue, image, CL_TRUE, origin, sizeOf(image).data(), 0, 0,
                                  after.data(), 0, nullptr, nullptr));
  }

  template <class T>
  static std::vector<T> counting(size_t count, T first) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), first);
    return values;
  }

  std::vector<std::string> log;

 private:
  static void collect(const char* text, const void*, size_t, void* log) {
    static_cast<std::vector<std::string>*>(log)->emplace_back(text);
  }
};

}  // namespace weft::test
