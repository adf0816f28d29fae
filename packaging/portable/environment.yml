# What the preset `portable` builds with. scripts/make-portable-environment installs it.
channels: [conda-forge, nodefaults]
dependencies:
  # The oldest glibc that the packages run on.
  - sysroot_linux-64=2.28
  - clangdev=22
  - llvmdev=22
  - lld=22
  - libgcc-devel_linux-64=14
  - libstdcxx-devel_linux-64=14
  # The releases nearest to Debian 12's, so that every build accepts the same SPIR-V modules.
  - spirv-tools=2023.2
  - spirv-headers=1.4.335
  - fmt=9
  - sleef=3.9
  - tbb-devel=2023
  - zlib
  - zstd
  - clhpp
  - ocl-icd
  - opencl-headers
  - libegl-devel
  - libgl-devel
  - libglx-devel
  - libopengl-devel
  - xorg-libx11
  - xorg-xorgproto
  - gmock
  - gtest
  # These make and check the packages.
  - actionlint
  - auditwheel
  - patchelf>=0.18
  - python
  - rattler-build
  - wheel
