// A Fixture whose context shares with a GL context of the kind that is the test's parameter.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "gl/gl_context.h"
#include "support/fixture.h"

namespace weft::test {

using Bytes = std::vector<unsigned char>;

// GL comes first among the bases, so that it outlasts the OpenCL objects.
struct WithGl : testing::WithParamInterface<GlContext::Kind> {
  GlContext gl{GetParam()};
};

class GlFixture : public WithGl, public Fixture {
 protected:
  GlFixture() {
    context = create(clCreateContext, gl.properties().data(), 1, &device, nullptr, nullptr);
    queue = create(clCreateCommandQueueWithProperties, context, device, nullptr);
  }

  static GLuint makeBuffer(const std::vector<int>& values) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(values) * 4, values.data(), GL_STATIC_DRAW);
    return name;
  }

  static std::vector<int> boundInts(size_t count) {
    const auto* start = static_cast<int*>(
        glMapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(count * 4), GL_MAP_READ_BIT));
    std::vector<int> values(start, start + count);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return values;
  }

  EventHandle acquire(const std::vector<cl_mem>& objects, cl_event after = nullptr) const {
    return handOver(clEnqueueAcquireGLObjects, objects, after);
  }
  EventHandle release(const std::vector<cl_mem>& objects, cl_event after = nullptr) const {
    return handOver(clEnqueueReleaseGLObjects, objects, after);
  }
  static cl_int statusOf(cl_event event) {
    return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  }
  static bool isEs() { return GetParam().binding == GlContext::Binding::eglEs; }

 private:
  EventHandle handOver(decltype(clEnqueueAcquireGLObjects)& enqueue,
                       const std::vector<cl_mem>& objects, cl_event after) const {
    EventHandle event;
    check(enqueue(queue, objects.size(), objects.data(), after ? 1 : 0, after ? &after : nullptr,
                  event.out()));
    return event;
  }
};

inline auto everyKindOfContext() {
  using enum GlContext::Binding;
  std::vector<GlContext::Kind> kinds;
  for (const auto binding : {egl, eglEs, glx})
    kinds.insert(kinds.end(), {{binding}, {binding, true}, {binding, false, true}});
  return testing::ValuesIn(kinds);
}

inline std::string nameOfKind(const testing::TestParamInfo<GlContext::Kind>& test) {
  constexpr const char* bindings[] = {"Egl", "EglEs", "Glx"};
  return std::string(bindings[static_cast<int>(test.param.binding)]) +
         (test.param.isRobust ? "Robust" : "") + (test.param.hasNoErrors ? "NoError" : "");
}

}  // namespace weft::test
