import pytest

CASES = [
    {"id": name, "indices": [0], "depth": depth}
    for name, depth in (("fine", 3), ("trigger", 7), ("after", 4))
]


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


def test_a_known_failure_is_still_a_fail_but_the_run_is_green(run):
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
    assert run("spoils_later_answers").verdicts["after"] == "fail"
    ran = run("spoils_later_answers", corrupts_memory=True)
    assert (ran.status, ran.verdicts["after"]) == (0, "pass")


def test_deviations_alone_go_with_the_shipped_cases_and_can_go_stale(cli, write, tmp_path, root):
    (tmp_path / "k.py").symlink_to(root / "tests/fakes/faulty.py")
    deviation = {
        **{"id": "a", "title": "It wraps", "reason": "A test.", "shows": ["extra-hot"]},
        "seen_in": {"k.py:wraps": "1", "k.py:right": "1"},
        "when": [{"has": ["wrapping-index"]}],
    }
    arguments = ("run", "-k", "mnn/", "--strict", write(deviations=[deviation]), "--target")
    assert cli(*arguments, "./k.py:wraps@tensorflow").status == 0
    stale = cli(*arguments, "./k.py:right@tensorflow")
    rerun = stale.out.partition("rerun: onehot-suite ")[2].splitlines()[0]
    assert (stale.status, cli(*rerun.split()).status) == (1, 1)


def test_the_rerun_command_keeps_the_flags_that_made_it_fail(run, cli):
    rerun = run("shifts", "--no-deviations").out.partition("rerun: onehot-suite ")[2]
    assert cli(*rerun.splitlines()[0].split()).status == 1


@pytest.mark.parametrize(
    ("ends", "cause"),
    [
        ({"fixed_in": {"jax": "2"}}, '"jax" is not under "seen_in"'),
        ({"seen_in": {"jax": "2"}, "fixed_in": {"jax": "2"}}, "leaves out 2, in which it was seen"),
        ({"seen_in": {"jax": "1"}, "fixed_in": {"jax": 1.2}}, "put the version in quotes"),
    ],
)
def test_a_range_that_cannot_be_meant_is_refused(run, ends, cause):
    ran = run("shifts", **ends)
    assert (ran.status, cause in ran.err) == (2, True)
