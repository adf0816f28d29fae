// Moves particles in an OpenGL vertex buffer with OpenCL, and draws each frame without a window.
// Checks the last frame against the host's own arithmetic, and writes it as a PGM file if one is
// named.
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_ENABLE_EXCEPTIONS
#define GL_GLEXT_PROTOTYPES
#include <CL/opencl.hpp>

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <algorithm>
#include <complex>
#include <cstdio>
#include <fstream>
#include <vector>

namespace {

using Point = std::complex<float>;
using Picture = std::vector<char>;

constexpr int side = 512;
constexpr int particleCount = 4096;
constexpr int frames = 120;
constexpr float turnPerFrame = 0.1F;

// The farther out a particle is, the faster it circles, so a spoke winds up into a spiral.
constexpr const char* source = R"(
kernel void orbit(global float2* particles, float turn) {
  float2 p = particles[get_global_id(0)];
  float cosine, sine = sincos(turn * length(p), &cosine);
  particles[get_global_id(0)] = (float2)(p.x * cosine - p.y * sine, p.x * sine + p.y * cosine);
})";

cl::Context createSharedContext() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  EGLContext gl = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, nullptr);
  if (!gl || !eglMakeCurrent(display, nullptr, nullptr, gl))
    throw std::runtime_error("EGL gives no OpenGL context");

  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  const auto value = [](void* handle) { return reinterpret_cast<cl_context_properties>(handle); };
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Weft") continue;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                value(platform()),
                                                CL_GL_CONTEXT_KHR,
                                                value(gl),
                                                CL_EGL_DISPLAY_KHR,
                                                value(display),
                                                0};
    return {CL_DEVICE_TYPE_CPU, properties};
  }
  throw std::runtime_error("the OpenCL loader does not find Weft");
}

void bindCanvas() {
  GLuint framebuffer = 0;
  GLuint canvas = 0;
  glGenRenderbuffers(1, &canvas);
  glBindRenderbuffer(GL_RENDERBUFFER, canvas);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_R8, side, side);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, canvas);
  glViewport(0, 0, side, side);
}

GLuint bindVertices(const std::vector<Point>& particles) {
  GLuint vertices = 0;
  glGenBuffers(1, &vertices);
  glBindBuffer(GL_ARRAY_BUFFER, vertices);
  glBufferData(GL_ARRAY_BUFFER, particleCount * sizeof(Point), particles.data(), GL_DYNAMIC_DRAW);
  glVertexPointer(2, GL_FLOAT, 0, nullptr);
  glEnableClientState(GL_VERTEX_ARRAY);
  glPointSize(3);
  return vertices;
}

Picture animate(const std::vector<Point>& particles) {
  const cl::Context context = createSharedContext();
  cl::CommandQueue queue(context);
  cl::Kernel orbit(cl::Program(context, source, true), "orbit");
  bindCanvas();
  const std::vector<cl::Memory> shared = {
      cl::BufferGL(context, CL_MEM_READ_WRITE, bindVertices(particles))};
  orbit.setArg(0, shared[0]);
  orbit.setArg(1, turnPerFrame);

  for (int frame = 0; frame < frames; ++frame) {
    queue.enqueueAcquireGLObjects(&shared);
    queue.enqueueNDRangeKernel(orbit, cl::NullRange, {particleCount});
    queue.enqueueReleaseGLObjects(&shared);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, particleCount);
  }
  Picture picture(size_t{side} * side);
  glReadPixels(0, 0, side, side, GL_RED, GL_UNSIGNED_BYTE, picture.data());
  return picture;
}

bool isRight(const Picture& picture, const std::vector<Point>& particles) {
  const auto pixelOf = [](float x) { return static_cast<size_t>((x + 1) / 2 * side); };
  const auto isDrawn = [&](Point start) {
    const Point end = start * std::polar(1.0F, frames * turnPerFrame * std::abs(start));
    return picture[pixelOf(end.imag()) * side + pixelOf(end.real())] != 0;
  };
  const bool isMostlyDark = std::ranges::count(picture, 0) > side * side * 9 / 10;
  return isMostlyDark && std::ranges::all_of(particles, isDrawn);
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<Point> particles(particleCount);
  for (int i = 0; i < particleCount; ++i) particles[i] = 0.95F * i / particleCount;
  const Picture picture = animate(particles);
  if (argc > 1) {
    std::ofstream file(argv[1], std::ios::binary);
    file << "P5 " << side << ' ' << side << " 255\n";
    if (!file.write(picture.data(), std::ssize(picture)).flush())
      throw std::runtime_error("the picture cannot be written");
  }
  if (!isRight(picture, particles)) throw std::runtime_error("the last frame is wrong");
  std::printf("Frame %d shows all %d particles where they should be.\n", frames, particleCount);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "particles: %s\n", error.what());
  return 1;
}
