"""Times every op through each interface, and ranks cells by our overhead against the kernel."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DTYPES = "float16,float32,float64,int64"
SIZES = {
    "small": ["--where", "elements=1..256", "--cases", "200"],
    "large": ["--where", "elements=200000..300000", "--cases", "2"],
}
INTERFACES = ("c", "onnxruntime", "python", "opencl", "launcher", "googletest")
TIMING = re.compile(r"^ +([\d.]+) +([\d.]+) +([\d.]+) +(\d+) +(\d+)  (\S+ \S+) ", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    """Times are in milliseconds."""

    name: str
    total: float
    judge: float
    backend: float
    cases: int

    @property
    def overhead(self) -> float:
        return (self.total - self.backend) / self.backend


def command_for(interface: str, build: Path, cache: Path) -> list[str]:
    eigen = ["--backend", "eigen", "--known", "eigen"]
    if interface == "googletest":
        return [str(build / "tests/gtest/gtest_users_program"), "--gtest_filter=eigen/*", *eigen]
    runtime = f"onnxruntime,library={cache}/onnxruntime"
    options = {
        "c": eigen,
        "onnxruntime": ["--backend", runtime, "--known", "onnxruntime"],
        "python": ["--backend", f"torch,python={cache}/torch/bin/python", "--known", "torch"],
        "opencl": ["--backend", "opencl"],
        "launcher": [*eigen, "--launcher", "env"],
    }
    return [str(build / "bin/opconform"), "run", "--timings", *options[interface]]


def measure(command: list[str]) -> tuple[float, list[Cell]]:
    """The seconds of the whole command, and its cells that judged something."""
    with tempfile.TemporaryDirectory() as out:
        started = time.monotonic()
        run = subprocess.run(
            [*command, "--out", out],
            capture_output=True,
            text=True,
            env={**os.environ, "POCL_DEVICES": "basic"},
        )
        seconds = time.monotonic() - started
    if run.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)}\n{run.stdout}{run.stderr}")
    cells = [
        Cell(name, float(total), float(judge), float(backend), int(cases))
        for total, judge, backend, cases, _, name in TIMING.findall(run.stdout)
    ]
    return seconds, [cell for cell in cells if cell.cases > 0 and cell.backend > 0]


def columns(cells: list[Cell], shown: int) -> str:
    if not cells:
        return "| | | |"
    worst = sorted(cells, key=lambda cell: -cell.overhead)[:shown]
    named = ", ".join(f"{cell.name} {cell.overhead:.0f}" for cell in worst)
    return (
        f"{sum(cell.judge for cell in cells) / 1e3:.1f} "
        f"| {sum(cell.backend for cell in cells) / 1e3:.1f} "
        f"| {statistics.median(cell.overhead for cell in cells):.1f} | {named} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True, help="of scripts/libraries")
    parser.add_argument("--interface", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--size", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--op", default="*")
    parser.add_argument("--worst", type=int, default=3, help="how many cells to name")
    args = parser.parse_args()

    print("| Interface | Size | Seconds | Judge | Backend | Median overhead | Worst overheads |")
    print("|---|---|---:|---:|---:|---:|---|")
    for size in args.size:
        for interface in args.interface:
            command = command_for(interface, args.build, args.cache)
            command += ["--op", args.op, "--dtype", DTYPES, "--jobs", "1", "--timeout", "3"]
            seconds, cells = measure([*command, *SIZES[size]])
            row = f"| {interface} | {size} | {seconds:.1f} | {columns(cells, args.worst)}"
            print(row, flush=True)


if __name__ == "__main__":
    main()
