"""Times opconform and the Hypothesis peer on the same kernels and domains; prints a table."""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from domains import OPS, ROUTES, SIZES, domain

HERE = Path(__file__).resolve().parent
PEER_CASES = {"small": 600, "medium": 300, "large": 30}
OUR_CASES = {"small": 40000, "medium": 40000, "large": 60}
# Rows whose medium cases are nearly as big as large ones.
HEAVY = {"pad": 400, "uniform": 60}


@dataclass(frozen=True)
class Cost:
    cases: float
    elements: float
    seconds: float
    kernel_seconds: float = 0

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(
            self.cases - other.cases, self.elements - other.elements, self.seconds - other.seconds
        )


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_peer(python: Path, backend: str, op: str, size: str) -> Cost:
    cases = HEAVY[op] // 2 if size == "medium" and op in HEAVY else PEER_CASES[size]
    command = [str(python), str(HERE / "peer_hypothesis.py"), "--backend", backend]
    command += ["--op", op, "--size", size, "--cases", str(cases)]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return Cost(
        found["cases"], found["elements"], found["cpu_seconds"], found["backend_cpu_seconds"]
    )


def time_run(command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as out:
        before = children_seconds()
        run = subprocess.run([*command, "--out", out], capture_output=True, text=True)
        seconds = children_seconds() - before
        if run.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)}\n{run.stdout}{run.stderr}")
        summary = json.loads((Path(out) / "report.json").read_text())["summary"]
    return Cost(summary["cases"], summary["elements"], seconds)


def time_ours(program: Path, argument: str, op: str, size: str) -> Cost:
    """Start-up is left out by taking a short run from a long one."""
    backend = argument.split(",")[0]
    wanted = domain(backend, op, size)
    cases = HEAVY[op] if size == "medium" and op in HEAVY else OUR_CASES[size]
    cases //= len(wanted.dtypes.split(","))
    command = [
        str(program),
        "run",
        "--backend",
        argument,
        "--op",
        wanted.op,
        "--dtype",
        wanted.dtypes,
    ]
    command += ["--known", str(HERE.parents[1] / "backends" / backend / "known.json")]
    command += ["--jobs", "1", "--where", *wanted.where]
    short = max(cases // 20, 2)
    return time_run([*command, "--cases", str(short + cases)]) - time_run(
        [*command, "--cases", str(short)]
    )


def row(backend: str, op: str, size: str, peer: Cost, ours: Cost) -> tuple[str, float]:
    """The table's line, and the ratio that counts: by cases if they are small, else by elements."""
    peer_rate, our_rate = peer.cases / peer.seconds, ours.cases / ours.seconds
    peer_each, our_each = peer.seconds / peer.elements, ours.seconds / ours.elements
    kernel_each = peer.kernel_seconds / peer.elements
    net = ""
    if size != "small" and kernel_each > peer_each / 10 and our_each > kernel_each:
        net = f"{(peer_each - kernel_each) / (our_each - kernel_each):.1f}"
    by_cases, by_elements = our_rate / peer_rate, peer_each / our_each
    line = (
        f"| {backend} | {size} | {op} | {peer_rate:,.0f} | {our_rate:,.0f} | {by_cases:.1f} "
        f"| {by_elements:.1f} | {net} |"
    )
    return line, by_cases if size == "small" else by_elements


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("--cache", type=Path, required=True, help="of scripts/libraries")
    parser.add_argument("--backend", nargs="+", choices=ROUTES, default=list(ROUTES))
    parser.add_argument("--size", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--op", nargs="+", choices=OPS, default=OPS)
    args = parser.parse_args()

    print(
        "| Backend | Size | Op | Peer cases/s | Ours | By cases | By elements | Less the kernel |"
    )
    print("|---|---|---|---:|---:|---:|---:|---:|")
    for backend in args.backend:
        folder = args.cache / f"peer-{backend}"
        python = folder / "bin" / "python"
        option = f"python={python}" if backend == "torch" else f"library={folder}"
        for size in args.size:
            ratios = []
            for op in args.op:
                peer = time_peer(python, backend, op, size)
                ours = time_ours(args.program, f"{backend},{option}", op, size)
                line, ratio = row(backend, op, size, peer, ours)
                print(line, flush=True)
                ratios.append(ratio)
            mean = f"**{statistics.geometric_mean(ratios):.1f}**"
            columns = f"{mean} | " if size == "small" else f"| {mean}"
            print(f"| {backend} | {size} | geometric mean | | | {columns} | |", flush=True)


if __name__ == "__main__":
    main()
