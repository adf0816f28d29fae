// cl_khr_gl_sharing and cl_khr_gl_event.
#include "api/answer.h"
#include "api/boundary.h"
#include "api/context_properties.h"
#include "api/handles.h"
#include "api/sharing.h"
#include "api/submit.h"
#include "runtime/gl/fence.h"
#include "runtime/gl/original.h"
#include "runtime/sharing/hand_over.h"

using namespace weft;

namespace {

gl::ShareGroup& checkedShareGroup(const Context& context) {
  gl::ShareGroup* group = gl::shareGroupOf(context);
  require(group, CL_INVALID_CONTEXT, "the context was not created from a GL context");
  return *group;
}

const gl::SharedObject& checkedGlObject(const Memory& memory, const char* argument) {
  const auto* original = originalOf<gl::Original>(memory);
  require(original, CL_INVALID_GL_OBJECT, "{} was not created from a GL object", argument);
  return original->object();
}

Ref<Memory> share(cl_context contextHandle, cl_mem_flags flags,
                  FunctionRef<gl::SharedObject(const gl::Functions&)> inspect) {
  auto& context = checked<Context>(contextHandle);
  gl::ShareGroup& group = checkedShareGroup(context);
  checkSharingFlags(flags);
  gl::SharedObject object{};
  group.finishCaller();
  group.run([&](const gl::Functions& functions) {
    object = inspect(functions);
    checkCopyable(functions, object);
  });
  return makeMemoryFor(context, flags, std::make_unique<gl::Original>(group, std::move(object)));
}

// The calls of OpenCL 1.1 each take textures of one `kind`. Zero allows any.
Ref<Memory> shareTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                         cl_GLuint name, cl_gl_object_type kind) {
  return share(context, flags, [&](const gl::Functions& functions) {
    gl::SharedObject object = gl::inspectTexture(functions, target, level, name);
    require(!kind || object.kind == kind, CL_INVALID_VALUE,
            "texture_target is {:#x}, which has other dimensions than this call takes", target);
    return object;
  });
}

void handOver(cl_command_queue queueHandle, cl_command_type type, cl_uint count,
              const cl_mem* handles, const EventParameters& events) {
  auto& queue = checked<Queue>(queueHandle);
  gl::ShareGroup& group = checkedShareGroup(queue.context());
  std::vector<Ref<Memory>> objects = checkedSharedObjects(
      queue.context(), count, handles,
      [](const Memory& memory, const char* argument) { checkedGlObject(memory, argument); });

  const bool acquires = type == CL_COMMAND_ACQUIRE_GL_OBJECTS;
  const Ref<Command> command = sharing::makeHandOver(queue, type, std::move(objects));
  // The caller's GL commands keep their order with the two copies.
  if (acquires && count > 0) group.finishCaller();
  submit(command, events);
  if (!acquires && count > 0 && group.isCurrentHere()) group.implicitSync().await(*command);
}

}  // namespace

cl_int clGetGLContextInfoKHR(const cl_context_properties* properties, cl_gl_context_info name,
                             size_t capacity, void* value, size_t* sizeResult) {
  return apiCall(nullptr, [&] {
    require(dynamic_cast<gl::ShareGroup*>(
                checkedContextProperties(properties, CL_INVALID_VALUE).graphics.get()),
            gl::invalidShareGroup, "properties lacks CL_GL_CONTEXT_KHR");
    if (name != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && name != CL_DEVICES_FOR_GL_CONTEXT_KHR)
      rejectQuery(name);
    std::vector<cl_device_id> devices(Device::roots().begin(), Device::roots().end());
    if (name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR) devices.resize(1);
    Answer(capacity, value, sizeResult).setArray(devices);
  });
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                            cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, flags,
                 [&](const gl::Functions& functions) { return inspectBuffer(functions, name); });
  });
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name,
                                  cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return share(context, flags, [&](const gl::Functions& functions) {
      return inspectRenderbuffer(functions, name);
    });
  });
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target,
                             cl_GLint level, cl_GLuint name, cl_int* errorCode) {
  return apiCreate(context, errorCode,
                   [&] { return shareTexture(context, flags, target, level, name, 0); });
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint level, cl_GLuint name, cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return shareTexture(context, flags, target, level, name, CL_GL_OBJECT_TEXTURE2D);
  });
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target,
                               cl_GLint level, cl_GLuint name, cl_int* errorCode) {
  return apiCreate(context, errorCode, [&] {
    return shareTexture(context, flags, target, level, name, CL_GL_OBJECT_TEXTURE3D);
  });
}

cl_int clGetGLObjectInfo(cl_mem memory, cl_gl_object_type* kind, cl_GLuint* name) {
  return apiCall(memory, [&] {
    const gl::SharedObject& object = checkedGlObject(checked<Memory>(memory), "memobj");
    if (kind) *kind = object.kind;
    if (name) *name = object.name;
  });
}

cl_int clGetGLTextureInfo(cl_mem memory, cl_gl_texture_info name, size_t capacity, void* value,
                          size_t* sizeResult) {
  return apiCall(memory, [&] {
    const gl::SharedObject& object = checkedGlObject(checked<Memory>(memory), "memobj");
    require(object.target != 0, CL_INVALID_GL_OBJECT, "memobj was not created from a GL texture");
    require(value || sizeResult, CL_INVALID_VALUE,
            "param_value and param_value_size_ret are both NULL");
    const Answer answer(capacity, value, sizeResult);
    switch (name) {
      case CL_GL_TEXTURE_TARGET: return answer.set<cl_GLenum>(object.target);
      case CL_GL_MIPMAP_LEVEL: return answer.set<cl_GLint>(object.level);
      default: rejectQuery(name);
    }
  });
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                 cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, CL_COMMAND_ACQUIRE_GL_OBJECTS, count, objects, {numEvents, waitList, event});
  });
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                 cl_uint numEvents, const cl_event* waitList, cl_event* event) {
  return apiCall(queue, [&] {
    handOver(queue, CL_COMMAND_RELEASE_GL_OBJECTS, count, objects, {numEvents, waitList, event});
  });
}

cl_event clCreateEventFromGLsyncKHR(cl_context contextHandle, cl_GLsync sync, cl_int* errorCode) {
  return apiCreate(contextHandle, errorCode, [&] {
    auto& context = checked<Context>(contextHandle);
    checkedShareGroup(context);
    return gl::makeFenceEvent(context, sync);
  });
}
