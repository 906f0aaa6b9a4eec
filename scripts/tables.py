#!/usr/bin/env python3
"""Regenerates every kernel family's tables.rs from its tables.sollya. With --check, fails if one would change."""

import argparse
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER = """//! Generated from `tables.sollya` by `scripts/tables.py`. Do not edit.
#![allow(clippy::approx_constant, clippy::excessive_precision)]

"""


def pipe(command: list[str], text: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT).stdout


def rust_from(recipe: Path) -> str:
    program = (ROOT / "scripts/tables.sollya").read_text() + recipe.read_text() + "quit;\n"
    printed = pipe(["sollya", "--noprompt"], program)
    if re.search(r"error(?!, in thousandths)", printed):  # Sollya goes on after a fault, and prints this for a value.
        raise ValueError(f"{recipe} did not run: raise Sollya's verbosity to see why")
    decimal = re.sub(r"<(-?0(?:x[0-9a-f.]+p-?\d+)?)>", lambda number: repr(float.fromhex(number[1])), printed)
    return pipe(["rustfmt", "--edition", "2024"], HEADER + decimal)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    check = parser.parse_args().check
    for recipe in sorted(ROOT.glob("src/kernels/*/tables.sollya")):
        tables, rust = recipe.with_suffix(".rs"), rust_from(recipe)
        if not check:
            tables.write_text(rust)
        elif tables.read_text() != rust:
            print(f"{tables.relative_to(ROOT)} is not what its recipe prints: run scripts/tables.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
