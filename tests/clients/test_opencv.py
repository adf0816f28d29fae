"""OpenCV's operations on UMat, which uses OpenCL, against the same on Mat, which does not."""

import os
from dataclasses import dataclass
from typing import Any, Callable

import cv2  # type: ignore[import]
import numpy as np
from client import ClientTest

os.environ["OPENCV_OPENCL_DEVICE"] = "Weft:CPU:"

NOISE = np.random.default_rng(1).integers(0, 256, (243, 322, 3), np.uint8)
COLOUR = cv2.GaussianBlur(NOISE, (5, 5), 0)
GREY = cv2.equalizeHist(COLOUR[:, :, 0])
OTHER_GREY = cv2.equalizeHist(COLOUR[:, :, 1])
REAL = GREY.astype(np.float32) / 255
BLOCK = np.ones((5, 5), np.uint8)
TURN = cv2.getRotationMatrix2D((150, 120), 10, 1.5)


@dataclass
class Case:
    name: str
    operation: Callable[..., Any]
    inputs: list[Any]
    tolerance: float = 0


CASES = [
    Case("add", cv2.add, [GREY, OTHER_GREY]),
    Case("addWeighted", lambda a, b: cv2.addWeighted(a, 0.3, b, 0.7, 1), [GREY, OTHER_GREY], 1),
    Case("bilateralFilter", lambda a: cv2.bilateralFilter(a, 5, 30, 3), [GREY], 1),
    Case("blur", lambda a: cv2.blur(a, (5, 5)), [COLOUR], 1),
    # The two forms of Canny treat the picture's border differently.
    Case("Canny", lambda a: cv2.Canny(a, 200, 400), [np.pad(GREY, 4)]),
    Case("cornerHarris", lambda a: cv2.cornerHarris(a, 3, 3, 0.04), [REAL], 1e-6),
    Case("cvtColor to grey", lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2GRAY), [COLOUR]),
    Case("cvtColor to HSV", lambda a: cv2.cvtColor(a, cv2.COLOR_BGR2HSV), [COLOUR]),
    Case("equalizeHist", cv2.equalizeHist, [COLOUR[:, :, 2].copy()], 1),
    Case("erode", lambda a: cv2.erode(a, BLOCK), [GREY]),
    Case("exp", cv2.exp, [REAL], 1e-6),
    Case("filter2D", lambda a: cv2.filter2D(a, -1, REAL[:5, :5] / 12), [REAL], 1e-6),
    Case("flip", lambda a: cv2.flip(a, 1), [COLOUR]),
    Case("GaussianBlur", lambda a: cv2.GaussianBlur(a, (7, 7), 0), [REAL], 1e-6),
    Case("integral", cv2.integral, [GREY]),
    Case("medianBlur", lambda a: cv2.medianBlur(a, 5), [GREY]),
    Case("minMaxLoc", lambda a: cv2.minMaxLoc(a)[:2], [REAL * REAL[::-1] + REAL[:, ::-1]]),
    Case("pyrDown", cv2.pyrDown, [GREY], 1),
    Case("resize", lambda a: cv2.resize(a, (200, 130)), [COLOUR], 1),
    Case("sumElems", cv2.sumElems, [COLOUR]),
    Case("threshold", lambda a: cv2.threshold(a, 128, 255, cv2.THRESH_BINARY)[1], [GREY]),
    Case("transpose", cv2.transpose, [REAL]),
    Case("warpAffine", lambda a: cv2.warpAffine(a, TURN, (320, 240)), [GREY], 1),
]


class OpenCv(ClientTest):
    def test_umat_agrees_with_mat(self) -> None:
        for case in CASES:
            with self.subTest(case.name):
                before = self.launched_kernels()
                result = case.operation(*map(cv2.UMat, case.inputs))
                got = result.get() if isinstance(result, cv2.UMat) else result
                self.assertGreater(self.launched_kernels(), before)
                wanted = case.operation(*case.inputs)
                np.testing.assert_allclose(got, wanted, rtol=0, atol=case.tolerance)
