"""Finds the drivers that install-peers has set up."""

import os
import sys
from pathlib import Path

PEERS = Path(os.environ.get("OPENCL_PEERS", Path.home() / ".cache/opencl-peers"))


def find_peers() -> dict[str, str]:
    """Gives the library of each, by its name."""
    files = {name: next((PEERS / name / "etc/OpenCL/vendors").glob("*.icd"), None)
             for name in ("intel", "pocl")}
    peers = {name: file.read_text().strip() for name, file in files.items() if file}
    if len(peers) < len(files):
        sys.exit(f"a peer is missing under {PEERS}: run install-peers, or set OPENCL_PEERS")
    return peers
