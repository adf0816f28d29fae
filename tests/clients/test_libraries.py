"""CLBlast and clFFT, through the programs with which they check themselves."""

import re

from client import ClientTest


class Libraries(ClientTest):
    def test_clblast_agrees_with_the_reference_blas(self) -> None:
        for routine in ["axpy", "dot", "nrm2", "ger", "omatcopy", "symv"]:
            with self.subTest(routine):
                before = self.launched_kernels()
                report = self.output_of(f"clblast_test_x{routine}").decode()
                self.assertEqual(set(re.findall(r"(\d+) test\(s\) failed", report)), {"0"})
                self.assertNotIn("0", re.findall(r"(\d+) test\(s\) passed", report))
                self.assertGreater(self.launched_kernels(), before)

    def test_clfft_transforms_a_constant(self) -> None:
        for shape in ["-x 1024", "-x 4096 --double", "-x 60 -y 35", "-x 128 --inv"]:
            with self.subTest(shape):
                before = self.launched_kernels()
                self.assertIn(b"*PASS*", self.output_of("clFFT-client", "-c", *shape.split()))
                self.assertGreater(self.launched_kernels(), before)
