// cl_khr_gl_sharing through WGL. What does not depend on the window system is tested in tests/gl.
#include <CL/cl_gl.h>

#include "windows/graphics_fixture.h"

// After windows.h, whose types it uses.
#include <GL/gl.h>

namespace weft::test {
namespace {

class Wgl : public GraphicsFixture {
 protected:
  void SetUp() override {
    const PIXELFORMATDESCRIPTOR format = {sizeof format, 1,
                                          PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL};
    ASSERT_TRUE(SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format));
    graphics = wglCreateContext(surface);
    ASSERT_TRUE(wglMakeCurrent(surface, graphics));
  }
  void TearDown() override {
    queue = {};
    context = {};
    wglDeleteContext(graphics);
  }

  HiddenWindow window;
  HDC surface = GetDC(window.handle);
  HGLRC graphics = nullptr;
};

TEST_F(Wgl, RefusesWhatIsNoContext) {
  constexpr cl_int invalid = CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
  expectRefused({CL_GL_CONTEXT_KHR, valueOf(graphics)}, invalid, "not CL_WGL_HDC_KHR");
  expectRefused({CL_GL_CONTEXT_KHR, valueOf(graphics), CL_WGL_HDC_KHR, 1}, invalid,
                "not a device context");
  expectRefused({CL_GL_CONTEXT_KHR, 0x7777, CL_WGL_HDC_KHR, valueOf(surface)}, invalid,
                "not a WGL context");
  expectRefused({CL_GL_CONTEXT_KHR, valueOf(graphics), CL_EGL_DISPLAY_KHR, 1}, CL_INVALID_OPERATION,
                "needs Linux");
  EXPECT_EQ(wglGetCurrentContext(), graphics);
}

TEST_F(Wgl, SharesATexture) {
  const std::vector<cl_uint> before = counting(6, 100U);
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 3, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, before.data());
  useContextWith({CL_GL_CONTEXT_KHR, valueOf(graphics), CL_WGL_HDC_KHR, valueOf(surface)});
  EXPECT_EQ(wglGetCurrentContext(), graphics);

  const MemHandle image = create(clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 0, texture);
  cl_mem handle = image;
  ASSERT_EQ(clEnqueueAcquireGLObjects(queue, 1, &handle, 0, nullptr, nullptr), CL_SUCCESS);
  exchangePixels(image, before, counting(6, 7U));
  ASSERT_EQ(clEnqueueReleaseGLObjects(queue, 1, &handle, 0, nullptr, nullptr), CL_SUCCESS);
  std::vector<cl_uint> found(6);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, found.data());
  EXPECT_EQ(found, counting(6, 7U));
}

}  // namespace
}  // namespace weft::test
