"""ffmpeg's OpenCL filters, against its software filters. An OpenCL filter has no fall-back."""

from dataclasses import dataclass

import numpy as np
from client import ClientTest
from numpy.typing import NDArray

WIDTH, HEIGHT, FRAMES = 200, 120, 3
SIZE = f"size={WIDTH}x{HEIGHT}:rate=4"
PICTURE = f"testsrc2={SIZE},noise=alls=12"
OTHER_PICTURE = f"smptebars={SIZE}"
# The two kinds of filter extend a picture past its edges in different ways.
MARGIN = 8

KERNELS = """
kernel void negate(write_only image2d_t out, uint frame, read_only image2d_t in) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, 1 - read_imagef(in, at));
}
kernel void ramp(write_only image2d_t out, uint frame) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, (float4)((at.x + at.y) % 256 / 255.0f));
}
"""


@dataclass
class Case:
    opencl: str
    software: str = ""  # By default, the filter of the same name with the same options.
    inputs: tuple[str, ...] = (PICTURE,)
    format: str = "yuv444p"
    tolerance: int = 1  # Software filters truncate where a write to an image rounds.


def coordinate_map(expression: str) -> str:
    return f"nullsrc={SIZE},format=gray16,geq=lum='{expression}'"


CASES = [
    Case("avgblur_opencl=sizeX=3:sizeY=2"),
    Case("boxblur_opencl=2:1"),
    # Distances between colours are √3 times as large in the OpenCL form.
    Case("colorkey_opencl=red:0.5196:0.3464", "colorkey=red:0.3:0.2", format="rgba"),
    Case("convolution_opencl=0m='1 2 1 2 4 2 1 2 1':0rdiv=1/16"),
    Case("dilation_opencl", tolerance=0),
    Case("erosion_opencl", tolerance=0),
    Case("overlay_opencl=0:40", "overlay=0:40:format=yuv444", (PICTURE, OTHER_PICTURE)),
    Case("pad_opencl=w=iw:h=ih+40:y=20:color=blue", format="rgba", tolerance=0),
    Case("prewitt_opencl"),
    Case("program_opencl=kernels.cl:negate", "lut=c0=255-val:c1=255-val:c2=255-val", tolerance=0),
    Case("remap_opencl=interp=near", "remap",
         (PICTURE, coordinate_map("W-1-X"), coordinate_map("Y/2")), tolerance=0),
    Case("roberts_opencl"),
    Case("sobel_opencl"),
    Case("transpose_opencl=clock,transpose_opencl=clock_flip", tolerance=0),
    Case("xfade_opencl=fade:duration=1", inputs=(PICTURE, OTHER_PICTURE)),
]


class Ffmpeg(ClientTest):
    def setUp(self) -> None:
        (self.folder / "kernels.cl").write_text(KERNELS)

    def render(self, graph: str, format: str) -> NDArray[np.int16]:
        """Returns the samples of every frame and plane, without the margins."""
        raw = self.output_of(
            "ffmpeg", "-v", "error", "-init_hw_device", "opencl=weft:0.0", "-filter_hw_device",
            "weft", "-filter_complex", f"{graph},format={format}", "-frames", str(FRAMES),
            "-f", "rawvideo", "-")
        shape = (FRAMES, -1, WIDTH, 4) if format == "rgba" else (FRAMES * 3, -1, WIDTH)
        planes = np.frombuffer(raw, np.uint8).reshape(shape)
        return planes[:, MARGIN:-MARGIN, MARGIN:-MARGIN].astype(np.int16)

    def apply(self, case: Case, before: str, filter: str) -> NDArray[np.int16]:
        sources = [f"{case.inputs[0]},format={case.format}"]
        sources += [s if "format" in s else f"{s},format={case.format}" for s in case.inputs[1:]]
        graph = "".join(f"{source},{before}[in{i}];" for i, source in enumerate(sources))
        graph += "".join(f"[in{i}]" for i in range(len(sources)))
        return self.render(graph + filter, case.format)

    def test_filters_agree_with_their_software_twins(self) -> None:
        for case in CASES:
            with self.subTest(case.opencl):
                got = self.apply(case, "hwupload", f"{case.opencl},hwdownload")
                twin = case.software or case.opencl.replace("_opencl", "")
                wanted = self.apply(case, "null", twin)
                self.assertLessEqual(np.abs(got - wanted).max(), case.tolerance)

    def test_a_kernel_is_a_source(self) -> None:
        got = self.render(f"openclsrc=kernels.cl:ramp:{SIZE}:format=yuv444p,hwdownload", "yuv444p")
        y, x = np.mgrid[MARGIN:HEIGHT - MARGIN, MARGIN:WIDTH - MARGIN]
        self.assertTrue((got == (x + y) % 256).all())

    def test_tone_mapping_keeps_the_order_of_greys(self) -> None:
        ramp = f"nullsrc={SIZE},format=yuv420p10,geq=lum=64+3*X:cb=512:cr=512,format=p010"
        colours = "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"
        mapping = "hwupload,tonemap_opencl=hable:format=nv12,hwdownload,format=nv12"
        luma = self.render(f"{ramp},{colours},{mapping}", "yuv444p")[0]
        self.assertGreaterEqual(np.diff(luma).min(), 0)
        self.assertGreater(luma.ptp(), 100)
