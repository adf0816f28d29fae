// cl_khr_gl_sharing and cl_khr_gl_event.
#include <numeric>

#include "api/linux/failing_allocator.h"
#include "gl/gl_fixture.h"
#include "support/extension_calls.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class GlSharing : public GlFixture {
 protected:
  GlSharing() { std::iota(pixels.begin(), pixels.end(), 0); }

  GLuint makeTexture(GLint format) const {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, format, 3, 2, 0, format == GL_RGB8 ? GL_RGB : GL_RGBA,
                 GL_UNSIGNED_BYTE, pixels.data());
    return name;
  }

  static void bindFramebuffer() {
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
  }

  // Nothing waits after the release: the current context has to see the result all the same.
  void runOn(const MemHandle& memory, const std::string& source, const Range& range) {
    acquire({memory});
    run(source, range, memory);
    release({memory});
  }

  Bytes swappedAndRead(const MemHandle& image) {
    runOn(image, R"(kernel void swap(read_write image2d_t image) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(image, at, read_imagef(image, at).wzyx);
    })",
          {{3, 2}});
    Bytes result(pixels.size());
    glReadPixels(0, 0, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, result.data());
    return result;
  }

  static cl_int errorWith(std::vector<cl_context_properties> properties) {
    properties.push_back(0);
    return errorOf(clCreateContextFromType, properties.data(), CL_DEVICE_TYPE_CPU, nullptr,
                   nullptr);
  }

  Bytes pixels = Bytes(24);
};

TEST_P(GlSharing, SharesABufferAndLeavesTheStateAlone) {
  const GLuint name = makeBuffer({1, 2, 3});
  const MemHandle buffer = create(clCreateFromGLBuffer, context, CL_MEM_WRITE_ONLY, name);
  if (!GetParam().hasNoErrors) glEnable(0);
  runOn(buffer, "kernel void k(global int* a) { a[1] = 7; }", {1});
  EXPECT_EQ(glGetError(), GetParam().hasNoErrors ? GL_NO_ERROR : GL_INVALID_ENUM);
  EXPECT_THAT(boundInts(3), ElementsAre(1, 7, 3));
}

TEST_P(GlSharing, NeedsNoCurrentContext) {
  const GLuint name = makeBuffer({5, 6});
  glFinish();
  gl.setCurrent(false);
  const MemHandle buffer = create(clCreateFromGLBuffer, context, 0, name);
  runOn(buffer, "kernel void k(global int* a) { a[get_global_id(0)] *= 2; }", {2});
  EXPECT_OK(clFinish(queue));
  gl.setCurrent(true);
  EXPECT_THAT(boundInts(2), ElementsAre(10, 12));
}

TEST_P(GlSharing, SharesATexture) {
  const GLuint name = makeTexture(GL_RGBA8);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  bindFramebuffer();
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, 0);
  const MemHandle image = create(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 0, name);
  EXPECT_EQ(info<GLenum>(clGetGLTextureInfo, image, CL_GL_TEXTURE_TARGET), GL_TEXTURE_2D);
  const Bytes result = swappedAndRead(image);
  for (size_t i = 0; i < pixels.size(); ++i) EXPECT_EQ(result[i], pixels[i ^ 3]) << i;
}

TEST_P(GlSharing, SharesAllLevelsOfATexture) {
  const GLuint name = makeTexture(GL_RGBA8);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  const auto errorOfSharing = [&] {
    return errorOf(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, -1, name);
  };
  EXPECT_EQ(errorOfSharing(), CL_INVALID_GL_OBJECT) << "it lacks level 1";
  glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  EXPECT_EQ(errorOfSharing(), CL_INVALID_GL_OBJECT) << "level 1 is too wide";
  glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &pixels[8]);

  const MemHandle image = create(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, -1, name);
  EXPECT_EQ(info<GLint>(clGetGLTextureInfo, image, CL_GL_MIPMAP_LEVEL), -1);
  EXPECT_EQ(info<cl_uint>(clGetImageInfo, image, CL_IMAGE_NUM_MIP_LEVELS), 2);
  using Triple = std::array<size_t, 3>;
  const auto copyPixel = [&](Triple from, Triple to) {
    return clEnqueueCopyImage(queue, image, image, from.data(), to.data(), Triple{1, 1, 1}.data(),
                              0, nullptr, nullptr);
  };
  EXPECT_OK(clEnqueueAcquireGLObjects(queue, 1, image.address(), 0, nullptr, nullptr));
  EXPECT_OK(copyPixel({0, 0, 1}, {0, 0, 0}));
  EXPECT_OK(copyPixel({1, 0, 0}, {0, 0, 1}));
  EXPECT_OK(clEnqueueReleaseGLObjects(queue, 1, image.address(), 0, nullptr, nullptr));
  bindFramebuffer();
  const auto firstPixelOf = [&](GLint level) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, name, level);
    Bytes pixel(4);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    return pixel;
  };
  EXPECT_THAT(firstPixelOf(0), ElementsAre(8, 9, 10, 11));
  EXPECT_THAT(firstPixelOf(1), ElementsAre(4, 5, 6, 7));
}

TEST_P(GlSharing, SharesARenderbuffer) {
  GLuint name = 0;
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 3, 2);
  const MemHandle image = create(clCreateFromGLRenderbuffer, context, 0, name);
  bindFramebuffer();
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
  glClearColor(1, 0.2F, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  const Bytes result = swappedAndRead(image);
  EXPECT_THAT(Bytes(result.end() - 4, result.end()), ElementsAre(0, 0, 51, 255));
}

TEST_P(GlSharing, FailsAnAcquireOfWhatHasGrown) {
  const MemHandle buffer = create(clCreateFromGLBuffer, context, 0, makeBuffer({1}));
  glBufferData(GL_ARRAY_BUFFER, 4096, nullptr, GL_STATIC_DRAW);
  EventHandle event;
  EXPECT_OK(clEnqueueAcquireGLObjects(queue, 1, buffer.address(), 0, nullptr, event.out()));
  EXPECT_OK(clFinish(queue));
  EXPECT_EQ(info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
            CL_INVALID_GL_OBJECT);
}

TEST_P(GlSharing, FailsAnAcquireOfAMappedBuffer) {
  const MemHandle buffer = create(clCreateFromGLBuffer, context, 0, makeBuffer({1}));
  glMapBufferRange(GL_ARRAY_BUFFER, 0, 4, GL_MAP_READ_BIT);
  const EventHandle acquired = acquire({buffer});
  EXPECT_OK(clFinish(queue));
  EXPECT_EQ(statusOf(acquired), CL_INVALID_GL_OBJECT);
}

TEST_P(GlSharing, FollowsAFence) {
  const EventHandle fence =
      create(clCreateEventFromGLsyncKHR, context, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  EXPECT_OK(clEnqueueAcquireGLObjects(queue, 0, nullptr, 1, fence.address(), nullptr));
  EXPECT_OK(clWaitForEvents(1, fence.address()));
  EXPECT_EQ(info<cl_uint>(clGetEventInfo, fence, CL_EVENT_COMMAND_TYPE),
            CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
  EXPECT_EQ(clEnqueueMarkerWithWaitList(queue, 1, fence.address(), nullptr), CL_INVALID_EVENT);
  const cl_properties binary[] = {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0};
  const SemaphoreHandle semaphore = create(clCreateSemaphoreWithPropertiesKHR, context, +binary);
  for (const auto enqueue : {clEnqueueSignalSemaphoresKHR, clEnqueueWaitSemaphoresKHR})
    EXPECT_EQ(enqueue(queue, 1, semaphore.address(), nullptr, 1, fence.address(), nullptr),
              CL_INVALID_EVENT);
  EXPECT_EQ(errorOf(clCreateEventFromGLsyncKHR, context, nullptr), CL_INVALID_GL_OBJECT);
}

TEST_P(GlSharing, RefusesBadObjects) {
  const auto textureError = [&](GLenum target, GLint level, GLuint name) {
    return errorOf(clCreateFromGLTexture, context, 0, target, level, name);
  };
  EXPECT_EQ(errorOf(clCreateFromGLBuffer, context, 0, 99), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(errorOf(clCreateFromGLBuffer, context, 0, makeBuffer({})), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(errorOf(clCreateFromGLBuffer, context, CL_MEM_USE_HOST_PTR, 1), CL_INVALID_VALUE);
  const GLuint name = makeTexture(GL_RGB8);
  EXPECT_EQ(textureError(GL_TEXTURE_2D, 0, name), CL_INVALID_GL_OBJECT) << "it lacks mipmaps";
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  EXPECT_EQ(textureError(GL_TEXTURE_2D, 0, name), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_EQ(textureError(GL_TEXTURE_2D, 2, name), CL_INVALID_MIP_LEVEL);
  EXPECT_EQ(textureError(GL_TEXTURE_3D, 0, name), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureError(GL_TEXTURE_1D, 0, name), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(textureError(GL_TEXTURE_CUBE_MAP, 0, name), CL_INVALID_VALUE);
}

TEST_P(GlSharing, RefusesBadLists) {
  auto* const notMemory = reinterpret_cast<cl_mem>(queue.get());
  auto* const notAnEvent = reinterpret_cast<cl_event>(queue.get());
  for (const auto enqueue : {clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects}) {
    EXPECT_EQ(enqueue(queue, 1, createBuffer(4).address(), 0, nullptr, nullptr),
              CL_INVALID_GL_OBJECT);
    EXPECT_EQ(enqueue(queue, 1, &notMemory, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
    EXPECT_EQ(enqueue(queue, 1, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
    EXPECT_EQ(enqueue(queue, 0, nullptr, 1, &notAnEvent, nullptr), CL_INVALID_EVENT_WAIT_LIST);
  }
}

TEST_P(GlSharing, DoesNotWaitToReleaseNothing) {
  const EventHandle go = create(clCreateUserEvent, context);
  EXPECT_OK(clEnqueueReleaseGLObjects(queue, 0, nullptr, 1, go.address(), nullptr));
  EXPECT_OK(clSetUserEventStatus(go, CL_COMPLETE));
  EXPECT_OK(clFinish(queue));
}

// With no current context, GL itself allocates nothing on this thread.
TEST_P(GlSharing, SurvivesEachFailedAllocation) {
  const GLuint name = makeBuffer({1});
  GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  const MemHandle buffer = create(clCreateFromGLBuffer, context, 0, name);
  gl.setCurrent(false);
  cl_int status = CL_SUCCESS;
  const std::function<void()> calls[] = {
      [&] { MemHandle{clCreateFromGLBuffer(context, 0, name, &status)}; },
      [&] { EventHandle{clCreateEventFromGLsyncKHR(context, sync, &status)}; },
      [&] { status = clEnqueueAcquireGLObjects(queue, 1, buffer.address(), 0, nullptr, nullptr); },
      [&] { status = clEnqueueReleaseGLObjects(queue, 1, buffer.address(), 0, nullptr, nullptr); }};
  for (const auto& call : calls) {
    SCOPED_TRACE(&call - calls);
    const auto statusOfCall = [&] {
      call();
      return status;
    };
    EXPECT_GT(refusalsOf(statusOfCall, queue), 0);
  }
  EXPECT_OK(clFinish(queue));
}

TEST_P(GlSharing, RefusesBadProperties) {
  constexpr cl_int invalid = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
  const cl_context_properties own = gl.properties()[1];
  const cl_context_properties binding = gl.properties()[2];
  const cl_context_properties display = gl.properties()[3];
  const auto stranger = reinterpret_cast<cl_context_properties>(pixels.data());
  EXPECT_EQ(errorWith({CL_GL_CONTEXT_KHR, stranger, binding, display}), invalid);
  EXPECT_EQ(errorWith({CL_GL_CONTEXT_KHR, own, binding, 8}), invalid);
  EXPECT_EQ(errorWith({CL_GL_CONTEXT_KHR, own, CL_EGL_DISPLAY_KHR, 8, CL_GLX_DISPLAY_KHR, 8}),
            CL_INVALID_OPERATION);
  EXPECT_EQ(errorWith({CL_GL_CONTEXT_KHR, own, CL_WGL_HDC_KHR, 8}), CL_INVALID_OPERATION);
  EXPECT_EQ(errorWith({CL_CGL_SHAREGROUP_KHR, 8}), CL_INVALID_OPERATION);
  EXPECT_EQ(errorWith({CL_GL_CONTEXT_KHR, own, binding, display, CL_CONTEXT_INTEROP_USER_SYNC, 0}),
            CL_INVALID_PROPERTY);
  EXPECT_EQ(info<cl_device_id>(clGetGLContextInfoKHR, gl.properties().data(),
                               CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR),
            device);
}

TEST_P(GlSharing, MayOutliveItsDisplay) {
  ContextHandle survivor;
  {
    const GlContext other(GetParam());
    survivor = create(clCreateContext, other.properties().data(), 1, &device, nullptr, nullptr);
  }
  EXPECT_OK(clReleaseContext(survivor.take()));
}

INSTANTIATE_TEST_SUITE_P(OnEachBinding, GlSharing, everyKindOfContext(), nameOfKind);

}  // namespace
}  // namespace weft::test
