"""The checker as a program of its own. Exit status: 0 valid, 1 invalid, 2 not judged, 4 a fault."""

import argparse
import importlib
import sys
import traceback
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(prog="checker", description="Check an exactident certificate.")
    parser.add_argument("certificate", type=Path)
    parser.add_argument("--against", type=Path, help="a clean tensor CSV or a canonical model JSON")
    parser.add_argument("--explain", action="store_true", help="print each step")
    arguments = parser.parse_args()
    folder = Path(__file__).resolve().parent
    if not __package__:  # run by its path: import the folder as a package
        sys.path[0] = str(folder.parent)
    checker = importlib.import_module(__package__ or folder.name)
    try:
        against = None
        if arguments.against and arguments.against.suffix == ".json":
            against = checker.read_json(arguments.against.read_bytes())
        elif arguments.against:
            against = checker.tensor.read_csv(arguments.against.read_text("utf-8-sig").splitlines())
        proved = checker.verify(checker.read_json(arguments.certificate.read_bytes()), against)
    except (OSError, ValueError, RecursionError, checker.TooLarge) as error:
        print(f"not judged: {error}", file=sys.stderr)
        return 2
    except checker.Rejected as error:
        print(f"invalid: {error}")
        return 1
    for line in [*proved.steps * arguments.explain, f"valid: {proved.statement}"]:
        print(line if line.isprintable() else ascii(line))
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Exception:
        traceback.print_exc()
        sys.exit(4)
