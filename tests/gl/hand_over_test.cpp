// What acquires and releases copy, and what they wait for.
#include <thread>

#include "gl/gl_fixture.h"
#include "support/extension_calls.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

class GlHandOver : public GlFixture {
 protected:
  MemHandle share(cl_mem_flags flags = 0) const {
    return create(clCreateFromGLBuffer, context, flags, name);
  }

  QueueHandle makeUnorderedQueue() const {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    return create(clCreateCommandQueueWithProperties, context, device, +properties);
  }

  void write(cl_mem buffer, size_t index, int value, cl_event after = nullptr) const {
    check(clEnqueueFillBuffer(queue, buffer, &value, 4, index * 4, 4, after ? 1 : 0,
                              after ? &after : nullptr, nullptr));
  }

  // With no current context, a release returns at once.
  void leaveGl() const {
    glFinish();
    gl.setCurrent(false);
  }
  std::vector<int> finalInts() const {
    check(clFinish(queue));
    gl.setCurrent(true);
    return boundInts(3);
  }

  LOOK_UP(clCommandNDRangeKernelKHR);
  GLuint name = makeBuffer({1, 2, 3});
};

TEST_P(GlHandOver, CopiesBackNothingThatIsUnchanged) {
  const MemHandle written = share();
  const MemHandle onlyRead = share(CL_MEM_READ_ONLY);
  const MemHandle unused = share();
  acquire({written, onlyRead, unused});
  run("kernel void k(global int* a, global const int* b) { a[0] = b[2] * 10; }", {1}, written,
      onlyRead);
  release({written, onlyRead, unused});
  EXPECT_THAT(boundInts(3), ElementsAre(30, 2, 3));
}

TEST_P(GlHandOver, MergesTheChangesOfSeveralMemoryObjects) {
  const MemHandle first = share(CL_MEM_READ_ONLY);
  const MemHandle second = share();
  const cl_buffer_region region = {0, 8};
  const MemHandle part =
      create(clCreateSubBuffer, second, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_BUFFER, texture);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_R32I, name);
  const MemHandle image = create(clCreateFromGLTexture, context, 0, GL_TEXTURE_BUFFER, 0, texture);
  acquire({first, second, image});
  write(first, 0, 10);
  write(part, 1, 20);
  run("kernel void k(write_only image1d_buffer_t image) { write_imagei(image, 2, (int4)30); }", {1},
      image);
  release({first, second, image});
  EXPECT_THAT(boundInts(3), ElementsAre(10, 20, 30));
  EXPECT_EQ(clGetGLObjectInfo(part, nullptr, nullptr), CL_INVALID_GL_OBJECT);
}

TEST_P(GlHandOver, KeepsChangesThroughASecondAcquire) {
  const MemHandle buffer = share();
  acquire({buffer});
  write(buffer, 0, 10);
  acquire({buffer});
  write(buffer, 1, 20);
  release({buffer});
  EXPECT_THAT(boundInts(3), ElementsAre(10, 20, 3));
}

TEST_P(GlHandOver, CopiesNothingBackAfterAFailedAcquire) {
  const MemHandle buffer = share();
  const EventHandle failed = create(clCreateUserEvent, context);
  check(clSetUserEventStatus(failed, -1));
  for (const bool wasAcquiredBefore : {false, true}) {
    acquire({buffer}, failed);
    write(buffer, 0, 10);
    release({buffer});
    EXPECT_THAT(boundInts(3), ElementsAre(1, 2, 3)) << wasAcquiredBefore;
    acquire({buffer});
    release({buffer}, failed);
  }
}

TEST_P(GlHandOver, ReleasesTheOtherObjectsIfOneIsGone) {
  const GLuint doomed = makeBuffer({1});
  const MemHandle gone = create(clCreateFromGLBuffer, context, 0, doomed);
  const MemHandle buffer = share();
  acquire({gone, buffer});
  write(gone, 0, 10);
  write(buffer, 0, 10);
  check(clFinish(queue));
  glDeleteBuffers(1, &doomed);
  EXPECT_EQ(statusOf(release({gone, buffer})), CL_INVALID_GL_OBJECT);
  glBindBuffer(GL_ARRAY_BUFFER, name);
  EXPECT_THAT(boundInts(3), ElementsAre(10, 2, 3));
}

TEST_P(GlHandOver, ReleasesAfterEachCommandThatUsesTheObjectInAnyQueue) {
  const MemHandle buffer = share();
  const cl_buffer_region region = {0, 12};
  const MemHandle part =
      create(clCreateSubBuffer, buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
  const cl_image_format format = {CL_R, CL_SIGNED_INT32};
  const cl_image_desc description = {
      .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 3, .buffer = buffer};
  const MemHandle image = create(clCreateImage, context, 0, &format, &description, nullptr);
  const KernelHandle kernel = buildKernel("kernel void k(global int* a) { a[0] = 7; }");
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), part.address()));

  queue = makeUnorderedQueue();
  const QueueHandle other = makeUnorderedQueue();
  constexpr size_t origin[3] = {};
  constexpr size_t one[] = {1, 1, 1};
  constexpr size_t oneInt[] = {4, 1, 1};
  constexpr int sevens[] = {7, 7, 7, 7};
  const MemHandle source = createBuffer(4, sevens);
  const CommandBufferHandle recorded =
      create(clCreateCommandBufferKHR, 1, queue.address(), nullptr);
  check(clCommandNDRangeKernelKHR(recorded, nullptr, nullptr, kernel, 1, nullptr, one, nullptr, 0,
                                  nullptr, nullptr, nullptr));
  check(clFinalizeCommandBufferKHR(recorded));
  const auto native = [](void* arguments) { **static_cast<int**>(arguments) = 7; };
  cl_mem argument = buffer;
  const void* place = static_cast<const void*>(&argument);

  using Gate = const cl_event*;
  const std::function<cl_int(Gate)> writers[] = {
      [&](Gate go) {
        return clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, one, nullptr, 1, go, nullptr);
      },
      [&](Gate go) {
        return clEnqueueNDRangeKernel(other, kernel, 1, nullptr, one, nullptr, 1, go, nullptr);
      },
      [&](Gate go) { return clEnqueueCommandBufferKHR(0, nullptr, recorded, 1, go, nullptr); },
      [&](Gate go) {
        return clEnqueueNativeKernel(queue, native, static_cast<void*>(&argument), sizeof(cl_mem),
                                     1, buffer.address(), &place, 1, go, nullptr);
      },
      [&](Gate go) {
        return clEnqueueWriteBuffer(queue, buffer, false, 0, 4, sevens, 1, go, nullptr);
      },
      [&](Gate go) { return clEnqueueFillBuffer(queue, part, sevens, 4, 0, 4, 1, go, nullptr); },
      [&](Gate go) {
        return clEnqueueCopyBufferRect(queue, source, buffer, origin, origin, oneInt, 0, 0, 0, 0, 1,
                                       go, nullptr);
      },
      [&](Gate go) {
        return clEnqueueFillImage(queue, image, sevens, origin, one, 1, go, nullptr);
      },
      [&](Gate go) {
        return clEnqueueWriteImage(queue, image, false, origin, one, 0, 0, sevens, 1, go, nullptr);
      },
      [&](Gate go) {
        return clEnqueueCopyBufferToImage(queue, source, image, 0, origin, one, 1, go, nullptr);
      },
  };
  for (const auto& writer : writers) {
    SCOPED_TRACE(&writer - writers);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 4, origin);
    leaveGl();
    const EventHandle go = create(clCreateUserEvent, context);
    check(clWaitForEvents(1, acquire({buffer}).address()));
    check(writer(go.address()));
    const EventHandle released = release({buffer});
    // A release that was free to run would be ahead of this.
    check(clWaitForEvents(1, release({}).address()));
    check(clSetUserEventStatus(go, CL_COMPLETE));
    check(clWaitForEvents(1, released.address()));
    EXPECT_THAT(finalInts(), ElementsAre(7, 2, 3));
  }
}

TEST_P(GlHandOver, AcquiresBeforeTheCommandsThatUseTheObject) {
  const MemHandle buffer = share();
  queue = makeUnorderedQueue();
  leaveGl();
  const EventHandle go = create(clCreateUserEvent, context);
  acquire({buffer}, go);
  write(buffer, 0, 10);
  release({buffer});
  check(clSetUserEventStatus(go, CL_COMPLETE));
  EXPECT_THAT(finalInts(), ElementsAre(10, 2, 3));
}

TEST_P(GlHandOver, DoesNotWaitForOtherCommands) {
  const MemHandle buffer = share();
  queue = makeUnorderedQueue();
  const EventHandle go = create(clCreateUserEvent, context);
  write(createBuffer(4), 0, 10, go);
  acquire({buffer});
  write(buffer, 0, 10);
  EXPECT_EQ(statusOf(release({buffer})), CL_COMPLETE);
  check(clSetUserEventStatus(go, CL_COMPLETE));
  EXPECT_THAT(finalInts(), ElementsAre(10, 2, 3));
}

TEST_P(GlHandOver, LetsTheCallerSetTheEventThatItsReleaseNeeds) {
  const MemHandle buffer = share();
  const EventHandle first = create(clCreateUserEvent, context);
  const EventHandle second = create(clCreateUserEvent, context);
  acquire({buffer}, first);
  write(buffer, 0, 10, second);
  release({buffer});
  check(clSetUserEventStatus(first, CL_COMPLETE));
  check(clSetUserEventStatus(second, CL_COMPLETE));
  EXPECT_THAT(boundInts(3), ElementsAre(10, 2, 3));
}

void drawSlowly() {
  const std::string version = "#version 300 es\nprecision highp float;";
  const std::pair<GLenum, std::string> stages[] = {
      {GL_VERTEX_SHADER, version + "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, "
                                   "gl_VertexID / 2 * 4 - 1, 0, 1); }"},
      {GL_FRAGMENT_SHADER, version + R"(out vec4 colour;
        void main() {
          colour = gl_FragCoord;
          for (int i = 0; i < 200; ++i) colour = sin(colour);
        })"}};
  const GLuint program = glCreateProgram();
  for (const auto& [stage, source] : stages) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLuint object = 0;
  glGenVertexArrays(1, &object);
  glBindVertexArray(object);
  glGenFramebuffers(1, &object);
  glBindFramebuffer(GL_FRAMEBUFFER, object);
  glGenRenderbuffers(1, &object);
  glBindRenderbuffer(GL_RENDERBUFFER, object);
  constexpr GLsizei side = 256;
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, side, side);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, object);
  glViewport(0, 0, side, side);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST_P(GlHandOver, FollowsAFenceThatIsDeleted) {
  drawSlowly();
  GLsync earlier = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  glFlush();
  EventHandle fence;
  // This thread's call would finish the drawing first.
  std::thread([&] { fence = create(clCreateEventFromGLsyncKHR, context, sync); }).join();
  glDeleteSync(sync);
  check(clWaitForEvents(1, fence.address()));
  EXPECT_EQ(glClientWaitSync(earlier, 0, 0), GL_ALREADY_SIGNALED);
}

INSTANTIATE_TEST_SUITE_P(OnEachBinding, GlHandOver,
                         testing::Values(GlContext::Kind{GlContext::Binding::egl},
                                         GlContext::Kind{GlContext::Binding::eglEs}),
                         nameOfKind);

}  // namespace
}  // namespace weft::test
