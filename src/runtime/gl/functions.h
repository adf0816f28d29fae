// The GL functions that Weft calls.
//
// Beside a no-error context, Weft's own is one too, in which a wrong call is undefined and goes
// unreported. So whatever depends on the application's objects is checked before the call.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <string_view>

#include "runtime/gl/binding.h"

namespace weft::gl {

// OpenGL ES may lack those that it is never asked for.
struct Functions {
  void* find(const char* name) const { return binding.findFunction(name); }
  GLuint integer(GLenum query) const;
  bool hasExtension(std::string_view name) const;
  void* findCopyImage() const;

  const Binding& binding;
  WEFT_IMPORT(*this, glBindBuffer);
  WEFT_IMPORT(*this, glBindFramebuffer);
  WEFT_IMPORT(*this, glBindRenderbuffer);
  WEFT_IMPORT(*this, glBindTexture);
  WEFT_IMPORT(*this, glBlitFramebuffer);
  WEFT_IMPORT(*this, glBufferData);
  WEFT_IMPORT(*this, glCheckFramebufferStatus);
  WEFT_IMPORT(*this, glClampColor);
  WEFT_IMPORT(*this, glClientWaitSync);
  WEFT_IMPORT(*this, glCopyBufferSubData);
  WEFT_IMPORT(*this, glDeleteBuffers);
  WEFT_IMPORT(*this, glDeleteFramebuffers);
  WEFT_IMPORT(*this, glDeleteSync);
  WEFT_IMPORT(*this, glDeleteTextures);
  WEFT_IMPORT(*this, glFenceSync);
  WEFT_IMPORT(*this, glFinish);
  WEFT_IMPORT(*this, glFramebufferRenderbuffer);
  WEFT_IMPORT(*this, glFramebufferTexture2D);
  WEFT_IMPORT(*this, glFramebufferTextureLayer);
  WEFT_IMPORT(*this, glGenBuffers);
  WEFT_IMPORT(*this, glGenFramebuffers);
  WEFT_IMPORT(*this, glGenTextures);
  WEFT_IMPORT(*this, glGetBufferParameteri64v);
  WEFT_IMPORT(*this, glGetError);
  WEFT_IMPORT(*this, glGetIntegerv);
  WEFT_IMPORT(*this, glGetRenderbufferParameteriv);
  WEFT_IMPORT(*this, glGetString);
  WEFT_IMPORT(*this, glGetStringi);
  WEFT_IMPORT(*this, glGetTexImage);
  WEFT_IMPORT(*this, glGetTexLevelParameteriv);
  WEFT_IMPORT(*this, glGetTexParameteriv);
  WEFT_IMPORT(*this, glIsBuffer);
  WEFT_IMPORT(*this, glIsRenderbuffer);
  WEFT_IMPORT(*this, glIsSync);
  WEFT_IMPORT(*this, glIsTexture);
  WEFT_IMPORT(*this, glMapBufferRange);
  WEFT_IMPORT(*this, glPixelStorei);
  WEFT_IMPORT(*this, glReadPixels);
  WEFT_IMPORT(*this, glTexImage2D);
  WEFT_IMPORT(*this, glTexParameteri);
  WEFT_IMPORT(*this, glTexSubImage1D);
  WEFT_IMPORT(*this, glTexSubImage2D);
  WEFT_IMPORT(*this, glTexSubImage3D);
  WEFT_IMPORT(*this, glWaitSync);
  bool isEs = std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION)))
                  .starts_with("OpenGL ES");
  // Null if this GL lacks it.
  PFNGLCOPYIMAGESUBDATAPROC copyImageSubData =
      reinterpret_cast<PFNGLCOPYIMAGESUBDATAPROC>(findCopyImage());
};

}  // namespace weft::gl
