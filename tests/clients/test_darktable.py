"""A darktable export with OpenCL, against the same without."""

import re
import sqlite3
from contextlib import closing

import cv2  # type: ignore[import]
import numpy as np
from client import ClientTest

# The modules, and which of darktable's own presets gives each its parameters. Some others,
# such as sharpen, have OpenCL code that differs from their native code on any driver.
HISTORY = {
    "basecurve": "neutral",
    "bilat": "clarity",
    "colorbalancergb": "basic colorfulness: standard",
    "denoiseprofile": "wavelets: chroma only",
    "graduatednd": "neutral gray ND2 (soft)",
    "splittoning": "authentic sepia",
}

SIDECAR = """<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:darktable="http://darktable.sf.net/" darktable:xmp_version="4"
  darktable:auto_presets_applied="1" darktable:iop_order_version="2"
  darktable:history_end="{count}">
<darktable:history><rdf:Seq>{steps}</rdf:Seq></darktable:history>
</rdf:Description></rdf:RDF></x:xmpmeta>
"""
STEP = """<rdf:li darktable:num="{number}" darktable:operation="{module}" darktable:enabled="1"
  darktable:modversion="{version}" darktable:params="{parameters}" darktable:multi_priority="0"/>
"""


class Darktable(ClientTest):
    def export(self, output: str, *options: str) -> str:
        command = ["darktable-cli", "in.pfm", output, "--core", "-d", "opencl", "-d", "perf"]
        return self.output_of(*command, *options).decode()

    def write_picture(self) -> None:
        y, x = np.mgrid[:200, :300]
        squares = (x // 35 + y // 35) % 2
        waves = [np.sin(x / 19 + phase) * np.cos(y / 17 - phase) for phase in range(3)]
        picture = np.dstack([0.3 + 0.2 * wave + 0.15 * squares for wave in waves])
        cv2.imwrite(str(self.folder / "in.pfm"), picture.astype(np.float32))

    def write_history(self) -> None:
        query = "SELECT op_version, op_params FROM presets WHERE operation = ? AND name = ?"
        steps = ""
        with closing(sqlite3.connect(self.folder / "darktable/data.db")) as presets:
            for number, (module, preset) in enumerate(HISTORY.items()):
                version, parameters = presets.execute(query, (module, preset)).fetchone()
                steps += STEP.format(
                    number=number, module=module, version=version, parameters=parameters.hex())
        (self.folder / "in.pfm.xmp").write_text(SIDECAR.format(count=len(HISTORY), steps=steps))

    def test_export_agrees_with_darktables_own_code(self) -> None:
        self.write_picture()
        # The first start stores the presets, and tells what darktable calls the device.
        log = self.export("plain.pfm", "--conf", "opencl=true")
        [device] = re.findall(r"CANONICAL NAME: +(\w+)", log)
        self.write_history()

        log = self.export("got.pfm", "--conf", "opencl=true",
                          "--conf", f"cldevice_v4_{device}=0 0 0 16 16 128 0 0 0.01 0.0")
        places = re.findall(r"processed `.*' on (\w+)", log)
        self.assertEqual(set(places), {"GPU"})
        self.assertGreaterEqual(len(places), len(HISTORY))

        self.export("wanted.pfm", "--disable-opencl")
        plain, got, wanted = (cv2.imread(str(self.folder / f"{name}.pfm"), cv2.IMREAD_UNCHANGED)
                              for name in ["plain", "got", "wanted"])
        self.assertGreater(np.abs(wanted - plain).mean(), 0.05)
        np.testing.assert_allclose(got, wanted, rtol=0, atol=1e-3)
