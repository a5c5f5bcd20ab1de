"""What the tables make of the turns that were timed."""

import numpy as np
import pytest

from onehot_suite.report import timing_tables
from onehot_suite.report.ranking import means, standings
from onehot_suite.report.ratios import times_as_fast
from onehot_suite.report.reading import read
from onehot_suite.report.timing_section import TimingSection
from onehot_suite.stored.timings import Process

UNUSED = dict.fromkeys(("setup", "first_call", "fetch", "peak_bytes", "untouched"), 0)


def processes(turns, first_series=0):
    return [
        Process(samples=[1], iterations=1, turns=list(own), series=series, **UNUSED)
        for series, own in enumerate(turns, first_series)
    ]


def by_target(file, memory="fresh"):
    return {s.timing.target: s for s in standings(read(file)) if s.memory == memory}


def test_a_change_in_the_machines_speed_cancels():
    machine = np.random.default_rng(0).uniform(1, 2, (3, 20))
    ratio = times_as_fast(processes(1.25 * machine), processes(machine))
    assert (ratio.value, *ratio.interval) == pytest.approx((0.8, 0.8, 0.8))


def test_a_target_is_paired_with_the_fills_of_its_own_rounds():
    fills = processes([[1, 1], [4, 4]])
    assert times_as_fast(processes([[8, 8]], first_series=1), fills).value == 0.5


def test_processes_that_never_met_still_count():
    own, other = processes([[1], [1], [1]]), processes([[2]]) + processes([[4], [8]], 3)
    assert times_as_fast(own, other).repeats == [2, 4, 8]


@pytest.mark.parametrize(("count", "luck"), [(1, 0), (2, 0.1), (3, 0.1), (3, 0), (5, 0.1)])
def test_the_interval_holds_the_true_ratio_19_times_in_20(count, luck):
    random = np.random.default_rng(0)

    def run():
        return processes(random.lognormal(random.normal(0, luck, (count, 1)), 0.05, (count, 20)))

    level = [times_as_fast(run(), run()).is_level for _ in range(400)]
    assert 0.92 <= np.mean(level) <= 0.98


def test_the_ceiling_is_all_of_itself(timings):
    rows = by_target(timings({("ceiling", "fresh"): [5, 3, 5], ("cpp", "fresh"): [10, 6, 10]}))
    assert {name: row.of_ceiling.value for name, row in rows.items()} == {"ceiling": 1, "cpp": 0.5}


def test_no_lead_is_claimed_where_intervals_overlap(timings):
    times = {"ceiling": [5, 5, 5], "cpp": [9, 9.5, 11], "jax": [10, 10, 10], "torch": [20, 21, 22]}
    file = timings({(target, "fresh"): own for target, own in times.items()})
    rows = by_target(file)
    places = {"ceiling": None, "cpp": 1, "jax": 1, "torch": 3}
    assert {name: row.place for name, row in rows.items()} == places
    assert timing_tables.readable(rows["cpp"])["against the fastest peer"] == "level (0.79 to 1.32)"
    assert timing_tables.readable(rows["torch"])["against the fastest peer"].startswith("0.48x")
    assert [mean.place for mean in means(standings(read(file)))] == [1, 1, 3]


def test_an_easy_workload_that_only_one_target_ran_earns_it_no_lead(timings):
    run = read(timings({("ceiling", "fresh"): [1], ("cpp", "fresh"): [5], ("jax", "fresh"): [4]}))
    easy = read(timings({("ceiling", "fresh"): [1], ("cpp", "fresh"): [1]}))
    run.workloads["easy"] = easy.workloads["w"]
    run.timings += [timing.model_copy(update={"workload": "easy"}) for timing in easy.timings]
    assert {mean.name: mean.place for mean in means(standings(run))} == {"jax": 1, "cpp": 2}


def test_a_target_that_has_fewer_processes_is_not_said_to_be_in_another_group(timings):
    run = read(timings({("cpp", "fresh"): [1, 1], ("jax", "fresh"): [4]}))
    run.in_turns = True
    assert TimingSection.of(run).caveat == ""


def test_a_reused_output_is_held_against_each_peers_best_of_either_kind(timings):
    reused = {("ceiling", "reused"): [1], ("cpp", "reused"): [2], ("torch", "reused"): [40]}
    fresh = {("ceiling", "fresh"): [4], ("jax", "fresh"): [8], ("torch", "fresh"): [50]}
    rows = by_target(timings(reused | fresh), "reused")
    speeds = {name: row.against_peer.value for name, row in rows.items()}
    assert speeds == {"ceiling": 8, "cpp": 4, "jax": 1, "torch": 0.2}
    assert (rows["jax"].of_ceiling.value, rows["cpp"].fastest_peer) == (1 / 8, "jax")


def test_a_certain_loss_is_the_worst_case_before_an_uncertain_one(timings):
    certain, uncertain = (
        by_target(timings({("cpp", "fresh"): own, ("jax", "fresh"): [1, 1, 1]}))["cpp"]
        for own in ([2, 2, 2], [0.5, 3, 4])
    )
    uncertain.timing.workload = "another"
    [mean] = means([uncertain, certain])
    assert mean.at_worst.value == 0.5
