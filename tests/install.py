"""Install from a built wheel and from a git URL, outside the checkout, and certify an example."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*command):
            subprocess.run(command, cwd=folder, check=True)

        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", folder, ROOT)
        run(sys.executable, "-m", "venv", "env")
        pip, exactident = folder / "env/bin/pip", folder / "env/bin/exactident"
        sources = [*folder.glob("*.whl"), *[f"git+{ROOT.as_uri()}"] * (ROOT / ".git").exists()]
        for source in sources:
            run(pip, "install", "-q", source)
            run(
                exactident, "certify", "example:ecpe", "--family", "dina", "--certificate", "c.json"
            )
            run(exactident, "check", "c.json")
            run(pip, "uninstall", "-q", "-y", "exactident")


if __name__ == "__main__":
    main()
