"""Tries the packages of the preset `portable`. scripts/test-portable makes them and runs this."""

import os
import re
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/portable"
TOOLS = BUILD.with_name("portable-environment")
SYSROOT = TOOLS / "x86_64-conda-linux-gnu/sysroot"

DOUBLING = "kernel void twice(global int* a) { a[get_global_id(0)] *= 2; }"
OVERRUN = "kernel void shift(global int* a) { a[get_global_id(0) + 64] = 1; }"
PYOPENCL = """
import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = pyopencl.array.to_device(queue, numpy.arange(64, dtype=numpy.int32))
print(queue.device.platform.name, (2 * values).get().sum())
"""
FAULTY_TEST = f"""{PYOPENCL}
def test_passes():
    program = pyopencl.Program(queue.context, "{OVERRUN}").build()
    program.shift(queue, (64,), None, values.data)
    queue.finish()
"""


class PackageTest(unittest.TestCase):
    """Types commands in an empty folder, with no variable of Weft's or of a loader's set."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "twice.cl").write_text(DOUBLING)
        (self.folder / "overrun.cl").write_text(OVERRUN)

    def shell(self, command: str, expected_status: int = 0) -> str:
        """Returns stdout and stderr together."""
        variables = {name: value for name, value in os.environ.items()
                     if not name.startswith(("WEFT_", "OCL_", "OPENCL_", "PYOPENCL_", "LD_"))}
        variables.update(BUILD=str(BUILD), TOOLS=str(TOOLS), SYSROOT=str(SYSROOT),
                         LAUNCH=str(BUILD / "tests/tools/launch"),
                         XDG_CACHE_HOME=str(self.folder / "cache"))
        result = subprocess.run(["bash", "-e", "-o", "pipefail", "-c", command], cwd=self.folder,
                                env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True, errors="replace", timeout=1800)
        self.assertEqual(result.returncode, expected_status, f"{command}\n{result.stdout[-4000:]}")
        return result.stdout

    def contents_of(self, folder: str) -> set[str]:
        return set(self.shell(f"find {folder} ! -path '*/__pycache__*'").splitlines())


class Sizes(unittest.TestCase):
    def test_each_package_is_under_35_mb_and_readable(self) -> None:
        for pattern in "weft-*.tar.gz", "weft-*manylinux_2_28*.whl", "conda/linux-64/weft-*.conda":
            (package,) = BUILD.glob(pattern)
            self.assertLess(package.stat().st_size, 35_000_000, package)
            self.assertTrue(package.stat().st_mode & 0o004, f"others cannot read {package}")


class Tarball(PackageTest):
    def setUp(self) -> None:
        super().setUp()
        self.shell('mkdir weft && tar -xf "$BUILD"/weft-*.tar.gz -C weft --strip-components=1')

    def test_runs_the_example_on_glibc_2_28_alone(self) -> None:
        self.shell('mkdir system; cp "$TOOLS"/lib/lib{gcc_s.so.1,OpenCL.so.1,stdc++.so.6} system;'
                   '"$TOOLS/bin/llvm-strip" "$BUILD/examples/mandelbrot" -o mandelbrot')
        old = '"$SYSROOT/lib64/ld-linux-x86-64.so.2" --library-path "$SYSROOT/lib64:system" '
        needed = set(re.findall(r"(\S+) =>", self.shell(old + "--list weft/lib/libweft.so")))
        self.assertLessEqual({name for name in needed if name.startswith("lib")
                              and not name.startswith("libweft-")},
                             {"libc.so.6", "libdl.so.2", "libgcc_s.so.1", "libm.so.6",
                              "libpthread.so.0", "librt.so.1"})
        self.shell(f"weft/bin/weft run -- {old} ./mandelbrot picture.ppm; test -s picture.ppm")

    def test_shares_no_symbol_with_the_programs_libraries(self) -> None:
        others = " ".join(f"$TOOLS/lib/lib{name}" for name in (
            "stdc++.so.6", "tbb.so.12", "LLVM.so.22.1", "clang-cpp.so.22.1", "sleef.so.3",
            "fmt.so.9", "SPIRV-Tools.so", "z.so.1", "zstd.so.1"))
        output = self.shell(f'weft/bin/weft run -- env LD_PRELOAD="{others}" LD_BIND_NOW=1 '
                            'LD_DEBUG=bindings "$LAUNCH" twice.cl')
        self.assertIn("sum 4032", output)
        bindings = re.findall(r"binding file \S*/(\S+) \[0\] to \S*/(lib[^./]*)[^/ ]* \[",
                              output)
        # oneTBB asks for its allocator by name, and takes one that the program has loaded.
        self.assertLessEqual({supplier for user, supplier in bindings
                              if user.startswith("libweft") and not supplier.startswith("libweft")},
                             {"libc", "libdl", "libgcc_s", "libm", "libpthread", "librt",
                              "libtbbmalloc"})
        self.assertEqual([user for user, supplier in bindings
                          if supplier.startswith("libweft") and not user.startswith("libweft")
                          and not user.startswith("libOpenCL")], [])

    def test_passes_the_kernel_and_api_tests(self) -> None:
        for program in "kernel_tests", "api_tests":
            self.shell(f'export LD_LIBRARY_PATH=$PWD/weft/lib; ldd "$BUILD/tests/{program}" >found;'
                       f'grep -qF "$PWD/weft/lib/libweft.so.0" found;'
                       f'"$BUILD/tests/{program}" --gtest_brief=1')

    def test_has_the_licences_of_what_it_holds(self) -> None:
        licences = self.folder / "weft/share/doc/weft/licences"
        self.assertLessEqual({"tbb", "sleef", "fmt", "spirv-tools", "zstd",
                              "libzlib", "libstdcxx"}, set(os.listdir(licences)))
        self.assertIn("LLVM Exceptions", self.shell(f"grep -rh Exceptions {licences}/llvm*"))
        self.assertIn("Version 3", (licences / "libstdcxx/COPYING3").read_text())


class Wheel(PackageTest):
    INSTALL = '/bin/python -m pip install --quiet --no-index "$BUILD"/weft-*.whl'
    UNINSTALL = "/bin/python -m pip uninstall --quiet --yes weft"

    def setUp(self) -> None:
        super().setUp()
        self.shell('"$TOOLS/bin/python" -m venv "my venv"')

    def test_runs_and_checks_programs_and_leaves_nothing_behind(self) -> None:
        before = self.contents_of("'my venv'")
        self.shell("'my venv'" + self.INSTALL)
        self.assertEqual(self.shell("find 'my venv' -name '*weft*.pth' -o -path '*weft*.py'"), "")
        self.assertEqual(self.shell("'my venv/bin/weft' run -- \"$LAUNCH\" twice.cl"), "sum 4032\n")
        self.assertIn("out-of-bounds write",
                      self.shell("'my venv/bin/weft' check -- \"$LAUNCH\" overrun.cl", 99))
        self.shell("'my venv'" + self.UNINSTALL)
        self.assertEqual(self.contents_of("'my venv'"), before)

    def test_is_found_by_a_loader_where_pyopencls_lies(self) -> None:
        """pyopencl's own loader reads its folder unasked. This one is told to."""
        self.shell("'my venv'" + self.INSTALL + "; mv 'my venv' moved")
        (libs,) = self.folder.glob("moved/lib/python*/site-packages/pyopencl/.libs")
        self.shell(f'cp "$TOOLS/lib/libOpenCL.so.1" {libs}')
        self.assertEqual(
            self.shell(f'LD_PRELOAD={libs}/libOpenCL.so.1 OPENCL_VENDOR_PATH={libs} "$LAUNCH" '
                       "twice.cl"), "sum 4032\n")

    def test_doctor_follows_pyopencl_to_where_a_system_keeps_its_packages(self) -> None:
        self.shell("'my venv'" + self.INSTALL + "; mv 'my venv' local; rm -f local/lib64")
        (home,) = self.folder.glob("local/lib/python*/site-packages/pyopencl")
        self.shell(f'cp "$TOOLS/lib/libOpenCL.so.1" {home}/.libs/libOpenCL-1234.so.1')
        for packages in "lib/python3.11/dist-packages", "lib64/python3.11/site-packages":
            (self.folder / "local" / packages).mkdir(parents=True)
            home = home.rename(self.folder / "local" / packages / "pyopencl")
            self.assertIn(f"{home}/.libs/libOpenCL-1234.so.1",
                          self.shell(f"OPENCL_VENDOR_PATH={home}/.libs local/bin/weft doctor"))

        # This is Weft from source in /usr/local, beside pyopencl from pip.
        self.shell(f"rm {home}/.libs/weft.icd")
        self.assertNotIn("libOpenCL-1234", self.shell(
            "OCL_ICD_VENDORS=$PWD/local/lib/libweft.so.0 local/bin/weft doctor"))


class Conda(PackageTest):
    MICROMAMBA = "micromamba {} --quiet --yes --prefix $PWD/env "

    def setUp(self) -> None:
        super().setUp()
        self.shell(self.MICROMAMBA.format("create") + "--channel conda-forge pyopencl pip pytest")
        (self.folder / "double.py").write_text(PYOPENCL)
        self.before = self.contents_of("env")

    def expect_pyopencl_to_work(self) -> None:
        self.assertIn("Weft 4032", self.shell("env/bin/python double.py"))
        self.assertNotIn("warning", self.shell("env/bin/weft doctor"))

    def test_the_package_serves_pyopencl_and_leaves_nothing_behind(self) -> None:
        self.shell(self.MICROMAMBA.format("install") +
                   '--channel "$BUILD/conda" --channel conda-forge "$BUILD/conda::weft"')
        self.expect_pyopencl_to_work()
        self.shell(self.MICROMAMBA.format("remove") + "weft")
        self.assertEqual(self.contents_of("env"), self.before)

    def test_the_wheel_serves_pyopencl_and_leaves_nothing_behind(self) -> None:
        self.shell("env" + Wheel.INSTALL)
        self.expect_pyopencl_to_work()
        self.shell("env" + Wheel.UNINSTALL)
        self.assertEqual(self.contents_of("env"), self.before)

    def test_the_manuals_steps_for_ci_show_a_finding(self) -> None:
        manual = (ROOT / "docs/installing.md").read_text()
        (steps,) = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
        (self.folder / "ci.yml").write_text(
            "on: push\njobs:\n  test:\n    runs-on: ubuntu-24.04\n    steps:\n" +
            textwrap.indent(steps, "      "))
        self.shell('"$TOOLS/bin/actionlint" ci.yml')

        (self.folder / "test_kernel.py").write_text(FAULTY_TEST)
        self.shell("env" + Wheel.INSTALL)
        last_command = steps.rpartition("run: ")[2]
        self.assertIn("out-of-bounds write",
                      self.shell(f"PATH=$PWD/env/bin:$PATH; {last_command}", 99))
