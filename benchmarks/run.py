"""Run all the benchmarks, or those that are named. Each checks that the answers agree."""

import os
import platform
import subprocess
import sys
from pathlib import Path

TOPICS = ("certify", "rank", "symbolic", "recover", "parameters", "census", "growth")


def main():
    print(
        f"Python {platform.python_version()} on {platform.machine()}, {os.cpu_count()} cores",
        flush=True,
    )
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    for topic in sys.argv[1:] or TOPICS:
        script = Path(__file__).with_name(f"{topic}.py")
        subprocess.run([sys.executable, script], env=one_thread, check=True)


if __name__ == "__main__":
    main()
