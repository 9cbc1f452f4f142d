"""Holds `rankgauge bench` against its peers. scripts/bench-machine runs this."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

THREADS = 2
TWO_RANKS = ["mpirun", "-np", "2"]
# The size of one array, and likwid's kernel for it.
TRIADS = [
    (16 << 10, "stream_avx_fma"),
    (256 << 10, "stream_avx_fma"),
    (1 << 20, "stream_avx_fma"),
    (4 << 20, "stream_avx_fma"),
    (256 << 20, "stream_mem_avx_fma"),
]
MESSAGES = [8, 1 << 10, 64 << 10, 1 << 20]


def run(*words: object) -> str:
    command = [str(word) for word in words]
    return subprocess.run(
        command, check=True, capture_output=True, text=True, timeout=300
    ).stdout


def bench(launcher: list[str], *arguments: object) -> dict[str, dict[int, float]]:
    model = json.loads(
        run(*launcher, "rankgauge", "bench", "--format", "json", *arguments)
    )
    return {
        name: {point["bytes"]: point["seconds"] for point in table["points"]}
        for name, table in model["tables"].items()
    }


def summary(values: list[float], digits: int = 2) -> str:
    low, middle, high = (
        f"{v:.{digits}f}" for v in (min(values), median(values), max(values))
    )
    return f"{middle} ({low} to {high})".rjust(26)


def likwid(kernel: str, size: int) -> float:
    # About a quarter of a second. Its sizes are of all three arrays, and its MB is 10^6 bytes.
    passes = max(15, (15 << 30) // size // (4 if "mem" in kernel else 1))
    text = run(
        "likwid-bench", "-t", kernel, "-i", passes, "-w", f"N:{3 * size}B:{THREADS}"
    )
    return float(re.findall(r"MByte/s:\s*(\S+)", text)[0]) / 1e3


def stream(rounds: int) -> None:
    print(
        f"Triad on {THREADS} threads: Rankgauge's GB/s, likwid-bench's, and their ratio"
    )
    for size, kernel in TRIADS:
        ours, theirs = [], []
        for _ in range(rounds):
            tables = bench([], "stream", "--threads", THREADS, "--sizes", size)
            theirs.append(likwid(kernel, size))
            ours.append(3 * size / tables["stream.triad"][size] / 1e9)
        ratios = [a / b for a, b in zip(ours, theirs)]
        print(
            f"{size >> 10:7} KiB", summary(ours, 1), summary(theirs, 1), summary(ratios)
        )


def netpipe(size: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "np.out")
        run(*TWO_RANKS, "NPopenmpi", "-l", size, "-u", size, "-p", 0, "-o", result)
        # The time has too few digits. The rate is in units of 2^20 bits a second.
        measured, rate, _ = result.read_text().split()[:3]
        return int(measured) * 8 / (float(rate) * 2**20)


def pingpong(rounds: int) -> None:
    print("Ping-pong in microseconds: Rankgauge, NetPIPE, and their ratio")
    for size in MESSAGES:
        ours, theirs = [], []
        for _ in range(rounds):
            ours.append(
                1e6 * bench(TWO_RANKS, "pingpong", "--sizes", size)["pingpong"][size]
            )
            theirs.append(1e6 * netpipe(size))
        ratios = [a / b for a, b in zip(ours, theirs)]
        print(f"{size:9} B", summary(ours), summary(theirs), summary(ratios))


def lookup(rounds: int) -> None:
    """One launch measures the powers of two and the sizes between, since launches differ."""
    print(
        "Error in percent of a look-up halfway between two points: the median, and the worst"
    )
    known = [1 << power for power in range(3, 25)]
    between = [size * 3 // 2 for size in known[:-1]]
    errors: dict[str, list[list[float]]] = {}
    for _ in range(rounds):
        sizes = ",".join(map(str, known + between))
        for name, times in bench(TWO_RANKS, "--sizes", sizes).items():
            if len(times) > 1:
                halfway = [(times[low] + times[2 * low]) / 2 for low in known[:-1]]
                errors.setdefault(name, []).append(
                    [
                        100 * abs(guess / times[size] - 1)
                        for guess, size in zip(halfway, between)
                    ]
                )
    for name, launches in errors.items():
        print(
            f"{name:22}",
            summary([*map(median, launches)], 1),
            summary([*map(max, launches)], 0),
        )


if __name__ == "__main__":
    PARTS = {"stream": stream, "pingpong": pingpong, "lookup": lookup}
    print("Each figure is the median of the rounds, with the least and the greatest.")
    for part in sys.argv[2:] or PARTS:
        PARTS[part](int(sys.argv[1]) if len(sys.argv) > 1 else 5)
