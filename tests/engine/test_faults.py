"""A few rounds of the fault test. benchmarks/faults.py plays a hundred."""

from tests.faults import FAULTS, FaultTrial


def test_after_any_fault_the_store_opens_and_the_next_run_gives_a_clean_runs_rows(lab):
    trial = FaultTrial(lab)
    rounds = [*FAULTS, "kill -9", "kill -9", "full disk"]
    for seed, fault in enumerate(rounds):
        trial.play(fault, seed)
