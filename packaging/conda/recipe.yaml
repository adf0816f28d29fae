# Packs the portable tarball for conda. The target `conda-package` of the preset `portable` runs it.
context:
  version: ${{ env.get("WEFT_VERSION") }}

package:
  name: weft
  version: ${{ version }}

source:
  path: ../../build/portable/weft-${{ version }}-linux-x86_64.tar.gz

build:
  script:
    - cp -a bin include lib share "$PREFIX"
    # conda's loader reads this folder. The installer writes the environment's path into the file.
    - mkdir -p "$PREFIX/etc/OpenCL/vendors"
    - echo "$PREFIX/lib/libweft.so.0" >"$PREFIX/etc/OpenCL/vendors/weft.icd"
  dynamic_linking:
    # The files find their own libraries already, and are to use none of the environment's.
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28
    - ocl-icd

tests:
  - script:
      - weft doctor

about:
  summary: An OpenCL driver for CPUs
  license: Apache-2.0
  license_file:
    - share/doc/weft/LICENSE
    - share/doc/weft/licences/
