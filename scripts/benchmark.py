"""Times each job against the yardstick, in one run. Needs a C compiler, POSIX, and feltmath[benchmark].

Every job runs in a new process, so table set-up is included. The yardstick reports its best pass, so each
job reports its best too, and its median beside it.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmark_jobs import BOARD_GAMES, EXPOSED, HANDS, RIVAL_HANDS, RIVALS
from tabulate import tabulate

import feltmath

HERE = Path(__file__).resolve().parent


# name in benchmark_jobs.py: label, yardsticks allowed, and any limit on megabytes
CALLS: dict[str, tuple[str, float, int | None]] = {
    "top-flush": ("Top Flush, main wager", 0.25, None),
    "caribbean-stud": ("Caribbean Stud, main wager, four paytables", 0.25, None),
    "three-card-poker": ("Three Card Poker, main wager", 0.5, None),
    "four-card-poker": ("Four Card Poker, main wager", 3, 1000),
    "crazy-4-poker": ("Crazy 4 Poker, main wager", 0.5, 1000),
    "dj-wild": ("DJ Wild, main wager", 1, 1000),
    "criss-cross": ("Criss Cross Poker, main wager", 3, 1000),
    "let-it-ride": ("Let It Ride, main wager", 0.5, None),
    "mississippi-stud": ("Mississippi Stud, main wager", 0.5, None),
    "ultimate-texas-holdem": ("Ultimate Texas Hold'em, main wager", 3, 1000),
    "casino-holdem": ("Casino Hold'em, main wager", 10, 1000),
    "texas-holdem-bonus": ("Texas Hold'em Bonus, main wager", 6, 1000),
    "chase-the-flush": ("Chase the Flush, main wager", 15, 1000),
    "pai-gow-poker": ("Pai Gow Poker, optimal", 100, 2000),
    "house-way": ("Pai Gow Poker, by the house way", 30, 2000),
    "face-up-pai-gow": ("Face Up Pai Gow", 100, 2000),
    "draw-1": ("Jacks or Better, one paytable", 0.5, None),
    "draw-100": ("Jacks or Better, 100 paytables", 10, None),
    "deuces-wild": ("Deuces Wild", 0.5, None),
    "named": ("a side bet on named hands of seven cards", 2, None),
    "bad-beat": ("a bad beat on Top Flush", 3.25, None),
    "count-1": ("count every seven-card poker hand", 0.4, None),
    "paytables": ("load and price 1,000 Caribbean Stud paytables in cents", 5, None),
    "design": ("a default side-bet design search", 5, None),
    **{name: (name, allowed, 4000) for name, (_, allowed) in EXPOSED.items()},
}
# arguments: yardsticks allowed, megabytes allowed
COMMANDS = {
    "--help": (0.45, None),
    "games": (0.55, None),
    "analyze top-flush": (3.0, 200),
    "sheet top-flush --out sheet": (20.0, 400),
    "sheet ultimate-texas-holdem --out sheet": (60.0, None),
    "audit top-flush": (30.0, None),
    "simulate top-flush --rounds 10000000 --threads 1": (10.0, None),
    "simulate caribbean-stud --rounds 10000000 --threads 1": (10.0, None),
    "simulate top-flush --wager main --rounds 2000000 --log rounds.csv --threads 1": (20.0, None),
    # For risk, the target is 5 beyond what `analyze` takes, which is about 2.
    "risk top-flush --rounds 1000000000 --bankroll 25000000 --threads 1": (7.0, None),
    "risk top-flush --wager progressive --rounds 1000000000 --bankroll 161200000 --threads 1": (7.0, None),
    "risk caribbean-stud --wager progressive --rounds 100000000 --threads 1": (7.0, None),
    "protection top-flush --threads 1": (60.0, None),
    "protection caribbean-stud --threads 1": (60.0, None),
    "deals ultimate-texas-holdem --out deals.jsonl": (40.0, None),
}
# This target is a rate, so its yardsticks differ from one machine to another.
REPLAY, REPLAY_SECONDS = "monitor top-flush rounds.csv --threads 1", 2_000_000 / 200_000
TWO_THREADS = {"count-1": "count-2"} | {game: f"{game}-2" for game in (*BOARD_GAMES, "pai-gow-poker")}
FULL_AUDITS = {
    f"audit {game} --full": (1000.0, 2000) for game in ("top-flush", "caribbean-stud", "three-card-poker", *BOARD_GAMES)
} | {f"audit {game} --full": (1000.0, 4000) for game in ("jacks-or-better", "pai-gow-poker")}


def run(*command: str | Path, folder: str) -> tuple[bytes, float, float]:
    """What it prints, its seconds, and its peak megabytes."""
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as child:
        assert child.stdout
        printed = child.stdout.read()
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        raise SystemExit(f"{command} failed")
    return printed, time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--full-audits", action="store_true", help="also run each full audit once")
    options = parser.parse_args()
    commands = COMMANDS | (FULL_AUDITS if options.full_audits else {})
    times: dict[str, list[float]] = defaultdict(list)
    memory: dict[str, float] = defaultdict(float)
    compileall.compile_dir(Path(feltmath.__file__).parent, quiet=1)  # as pip does, unless the install is editable
    with tempfile.TemporaryDirectory() as folder:
        yardstick = Path(folder, "yardstick")
        subprocess.run(["cc", "-O2", "-o", yardstick, HERE / "yardstick.c"], check=True)
        for repeat in range(options.repeats):
            times["yardstick"].append(float(run(yardstick, folder=folder)[0]))
            # Two threads need both cores quiet at once, which on a shared machine takes more tries.
            for job in (*CALLS, "batch", *RIVALS, *TWO_THREADS.values(), *["count-1", "count-2"] * 4):
                printed, _, megabytes = run(sys.executable, HERE / "benchmark_jobs.py", job, folder=folder)
                times[job].append(float(printed))
                memory[job] = max(memory[job], megabytes)
            for arguments in [*(COMMANDS if repeat else commands), REPLAY]:
                _, seconds, megabytes = run(sys.executable, "-m", "feltmath", *arguments.split(), folder=folder)
                times[arguments].append(seconds)
                memory[arguments] = max(memory[arguments], megabytes)
    unit = min(times["yardstick"])

    def row(label: str, job: str, allowed: float, most_memory: int | None = None) -> list[str]:
        best = min(times[job]) / unit
        met = best <= allowed and memory[job] <= (most_memory or memory[job])
        target = f"{allowed:g}" + (f", {most_memory} MB" if most_memory else "")
        peak = f"{memory[job]:.0f}" if memory[job] else ""
        return [label, f"{best:.2f}", f"{median(times[job]) / unit:.2f}", peak, target, "met" if met else "MISSED"]

    rows = [row(label, job, allowed, megabytes) for job, (label, allowed, megabytes) in CALLS.items()]
    rows += [row(f"`feltmath {arguments}`", arguments, *limits) for arguments, limits in commands.items()]
    rows.append(row(f"`feltmath {REPLAY}`", REPLAY, round(REPLAY_SECONDS / unit), 200))
    print(f"One yardstick: {unit:.3f} s\n")
    print(tabulate(rows, ["job", "best", "median", "MB", "at most", ""], "github", disable_numparse=True))
    speeds = {name: RIVAL_HANDS / min(times[name]) for name in RIVALS}
    ours = HANDS / min(times["batch"])
    ratios = [
        *(
            (f"two threads: {CALLS[one][0]}", min(times[one]) / min(times[two]), 1.7)
            for one, two in TWO_THREADS.items()
        ),
        ("a batch against the fastest rival", ours / max(speeds.values()), 10),
    ]
    print()
    rows = [
        [label, f"{ratio:.2f}", f"{least:g}", "met" if ratio >= least else "MISSED"] for label, ratio, least in ratios
    ]
    print(tabulate(rows, ["ratio", "times", "at least", ""], "github", disable_numparse=True))
    print(
        "\nMillions of hands a second:",
        ", ".join(f"{n} {v / 1e6:.1f}" for n, v in {"feltmath": ours, **speeds}.items()),
    )


if __name__ == "__main__":
    main()
