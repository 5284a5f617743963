"""Times `audit`, `merge` and the writing of reports, at a usual size and at ten times that."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from compare import children_seconds

AUDITED = "pad,arange,add,exp,reduce_sum,matmul,softmax,conv"


def cpu_seconds(*command: str | Path) -> float:
    before = children_seconds()
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode not in (0, 1):
        raise SystemExit(run.stderr)
    return children_seconds() - before


def with_more_backends(report: dict[str, Any], count: int) -> dict[str, Any]:
    """As if it had run on so many backends that behave alike."""

    def copies(entries: list[dict[str, Any]], *keys: str) -> list[dict[str, Any]]:
        return [
            entry | {key: f"{entry[key]}{copy}" for key in keys}
            for copy in range(count)
            for entry in entries
        ]

    return report | {
        "backends": copies(report["backends"], "name"),
        "coverage": copies(report["coverage"], "backend"),
        "rules": copies(report["rules"], "backend"),
        "findings": copies(report["findings"], "backend", "id"),
    }


def write_shards(report: dict[str, Any], count: int, folder: Path) -> list[Path]:
    """Each has all the cells, as shards do, and its share of the findings."""
    paths = [folder / f"shard-{index}.json" for index in range(count)]
    for index, path in enumerate(paths):
        findings = report["findings"][index::count]
        shard = {"index": index + 1, "count": count}
        path.write_text(
            json.dumps(report | {"shard": shard, "findings": findings, "ungrouped": findings})
        )
    return paths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, required=True)
    parser.add_argument("report", type=Path, help="the report.json of a whole run")
    args = parser.parse_args()
    report = json.loads(args.report.read_text())

    def audit(times: int, _: Path) -> float:
        return cpu_seconds(
            *(args.program, "audit", "--op", AUDITED, "--dtype", "float32"),
            *("--cases", str(1000 * times)),
        )

    def merge(times: int, folder: Path) -> float:
        shards = write_shards(report, 4 * times, folder)
        return cpu_seconds(args.program, "merge", *shards, "--out", folder / "out")

    def formats(times: int, folder: Path) -> float:
        (folder / "large.json").write_text(json.dumps(with_more_backends(report, times)))
        return cpu_seconds(args.program, "merge", folder / "large.json", "--out", folder / "out")

    print("| Work | CPU-seconds | At ten times the size |\n|---|---:|---:|")
    for work in (audit, merge, formats):
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as ten:
            print(f"| {work.__name__} | {work(1, Path(one)):.2f} | {work(10, Path(ten)):.2f} |")


if __name__ == "__main__":
    main()
