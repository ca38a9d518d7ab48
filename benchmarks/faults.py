"""The seeded fault test, for many rounds. It stops at the first that harms a store."""

import argparse
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

from tests.faults import FAULTS, FaultTrial
from tests.lab import QUICK, Lab


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    rounds = parser.parse_args().rounds
    # A round without Ray or torch takes a fifth of the time, so those are played more often.
    order = [*FAULTS, *[fault for fault, options in FAULTS.items() if options == QUICK] * 3]
    played = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        trial = FaultTrial(Lab(Path(folder)))
        for seed, fault in zip(range(1000, 1000 + rounds), cycle(order)):
            played[fault] += 1
            trial.play(fault, seed)
    print(f"All {rounds} rounds ended with the rows of a clean run.")
    for fault, count in played.items():
        print(f"{fault:<20}{count:>4} rounds")


if __name__ == "__main__":
    main()
