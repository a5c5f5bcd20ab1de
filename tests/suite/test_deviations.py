import pytest

CASES = [{"id": "fine", "indices": [0], "depth": 3}, {"id": "trigger", "indices": [0], "depth": 7}]


@pytest.fixture
def run(cli, write, fake):
    def with_deviation(kernel, *flags, **fields):
        deviation = {
            "id": "mine",
            "title": "Depth 7 is shifted",
            "reason": "A test.",
            "seen_in": {fake(kernel): "1"},
            "when": [{"depth": {"min": 7, "max": 7}}],
            "shows": ["moved-hot"],
        }
        cases = write(*CASES, deviations=[deviation | fields])
        return cli("run", cases, "--target", fake(kernel), *flags)

    return with_deviation


def test_a_known_breach_is_still_a_fail_but_the_run_is_green(run):
    ran = run("shifts", "--strict")
    assert (ran.result("trigger")["verdict"], ran.result("trigger")["known"]) == ("fail", True)
    assert ran.status == 0


def test_no_deviations_makes_it_a_failure(run):
    assert run("shifts", "--no-deviations").status == 1


def test_another_symptom_on_the_same_call_is_a_new_failure(run):
    assert run("aborts").status == 1


def test_the_same_symptom_on_another_call_is_a_new_failure(run):
    assert run("shifts", when=[{"depth": {"min": 8}}]).status == 1


def test_a_condition_for_another_target_does_not_apply(run):
    assert run("shifts", when=[{"target": ["jax"]}]).status == 1


def test_a_crash_must_say_what_the_deviation_says(run):
    assert run("aborts", shows=["crash"], message="SIGABRT").status == 0
    assert run("aborts", shows=["crash"], message="SIGSEGV").status == 1


def test_a_deviation_that_no_longer_shows_fails_only_a_strict_run(run):
    ran = run("right")
    assert "STALE" in ran.out
    assert ran.status == 0
    assert run("right", "--strict").status == 1


def test_a_call_known_to_corrupt_memory_harms_no_other(run):
    ran = run("damages_a_later_call", corrupts_memory=True)
    assert ran.verdicts["fine"] == "pass"
    assert ran.status == 0
