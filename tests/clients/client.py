"""What the tests of all clients share. scripts/test-clients runs them."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock


class ClientTest(unittest.TestCase):
    """Gives a client a folder and a home of its own, so that it and Weft start with no cache."""

    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(cls.folder))
        cls.enterClassContext(mock.patch.dict(os.environ, homes, WEFT_CACHE_SIZE="1G", LC_ALL="C"))

    def output_of(self, *command: str) -> bytes:
        """Runs a program in the folder. It must succeed."""
        result = subprocess.run(command, cwd=self.folder, capture_output=True, timeout=600)
        last_words = (result.stdout[-2000:] + result.stderr[-2000:]).decode(errors="replace")
        self.assertEqual(result.returncode, 0, last_words)
        return result.stdout

    def launched_kernels(self) -> int:
        """Counts the machine code in Weft's cache. Some is added at each kernel's first launch.

        Many clients fall back on code of their own without a word, and give the right result.
        """
        return sum(b"\x7fELF" in entry.read_bytes() for entry in self.folder.glob("weft/*"))
