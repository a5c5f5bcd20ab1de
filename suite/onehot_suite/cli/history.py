"""`onehot-suite history`."""

from argparse import Namespace
from collections.abc import Sequence

from packaging.version import Version

from onehot_suite import machine
from onehot_suite.api.choosing import choose_cases
from onehot_suite.cli import interrupts
from onehot_suite.cli.terminal import notify, say
from onehot_suite.engine.corpus import AnyCase, Corpus
from onehot_suite.engine.environments.releases import Release, list_releases
from onehot_suite.engine.history import Bisection
from onehot_suite.engine.release_runs import ReleaseRuns
from onehot_suite.engine.resolving import check_has_releases, check_version, parse_target
from onehot_suite.engine.target_run import Options
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.errors import InputError, Status
from onehot_suite.report import timeline
from onehot_suite.spec.loading.manifests import distributions_of
from onehot_suite.stored.files import claim_folder, folder_for
from onehot_suite.stored.history import History, ReleaseRecord, Skipped
from onehot_suite.text import counted, first_and_more, indented

_LINES_OF_A_CHANGE = 3
_CASES_NAMED = 10
_STYLES = {"fixed": "bold green", "regressed": "bold red", "changed": "bold"}


def main(arguments: Namespace) -> Status:
    target, pins = parse_target(arguments.target)
    check_has_releases(target.entry)
    if pins:
        raise InputError(f'target "{target.name}": choose the releases with --from and --to')
    chosen = choose_cases(arguments.files or None, arguments.k, notify, arguments.operation)
    corpus, cases = chosen.corpus, chosen.for_targets(target, full=arguments.full)
    package = distributions_of(target.entry.needs[0])[0]
    releases, skipped = _releases(package, arguments.oldest, arguments.newest)
    with claim_folder(arguments.out):
        history = _search(target, cases, corpus, releases, skipped, arguments.timeout)
        with interrupts.ignored():
            path = folder_for(arguments.out, complete=history.complete) / "history.json"
            history.save(path)
    _say_timeline(history)
    say(f"\nData: {path}\nTo draw it: onehot-suite report {path} --out DIR")
    return _status(history)


def _status(history: History) -> Status:
    if not history.complete:
        return Status.INTERRUPTED
    if any(each.asked for each in history.skipped):
        return Status.COULD_NOT_START
    return Status.UNEXPECTED if history.worse or history.flaky or history.not_tried else Status.OK


def _search(
    target: ChosenTarget,
    cases: Sequence[AnyCase],
    corpus: Corpus,
    releases: Sequence[Release],
    skipped: list[Skipped],
    timeout: float,
) -> History:
    options = Options(corpus.deviations, excuse=False, timeout=timeout, needs_a_pass=False)
    run = ReleaseRuns(target, cases, options, notify)
    bisection = Bisection([r.version for r in releases], [case.id for case in cases], run)
    complete = True
    try:
        bisection.search()
    except KeyboardInterrupt:
        complete = False
    skipped += [Skipped(releases=name, reason=why) for name, why in bisection.skipped.items()]
    if complete and len(bisection.runs) < 2:
        reasons = "".join(f"\n  {each.releases}: {each.reason}" for each in skipped)
        raise InputError(f"fewer than two of these releases of {target.name} can be run{reasons}")

    not_tried = bisection.not_tried_on_newest()
    if len(not_tried) < len(cases):  # Of the shipped cases, a target takes what it can.
        not_tried = [case.id for case in cases if case.own and case.id in not_tried]
    return History(
        format=1,
        target=target.name,
        changes=bisection.changes(),
        releases=[_record(r, bisection) for r in releases if r.version not in bisection.skipped],
        skipped=skipped,
        flaky=sorted(bisection.flaky),
        worse=bisection.worse(),
        not_tried=not_tried,
        cases=len(cases),
        environment=machine.describe(),
        complete=complete,
    )


def _releases(
    package: str, oldest: str | None, newest: str | None
) -> tuple[list[Release], list[Skipped]]:
    """Those that uv can install for this Python, and those among them that it cannot."""
    oldest, newest = (
        version and check_version(version, flag)
        for flag, version in (("--from", oldest), ("--to", newest))
    )
    if oldest and newest and Version(oldest) >= Version(newest):
        raise InputError(f"--from {oldest} is not older than --to {newest}")
    notify(f"Listing the releases of {package}")
    return list_releases(package, oldest, newest)


def _record(release: Release, bisection: Bisection) -> ReleaseRecord:
    run = bisection.runs.get(release.version)
    date = f"{release.uploaded:%Y-%m-%d}" if release.uploaded else ""
    return ReleaseRecord(version=release.version, date=date, packages=run.packages if run else {})


def _say_timeline(history: History) -> None:
    say(f"{history.target}: {timeline.scope(history)}\n")
    for change in history.changes:
        heading = f"{change.before} -> {change.after}  {change.kind}"
        say(f"{heading}: {counted(len(change.cases), 'case')}", _STYLES[change.kind])
        lines = [group.sentence for group in timeline.groups(change)]
        if (more := len(lines) - _LINES_OF_A_CHANGE) > 0:
            lines[_LINES_OF_A_CHANGE:] = [f"and {counted(more, 'other change')}, in the report"]
        say(indented("\n".join(lines)))
    if history.complete and not history.changes:
        say("No outcome differs between the first and the last.")
    if notes := timeline.notes(history):
        say("\n" + "\n".join(notes), "yellow")
    for heading, cases in (
        ("Began to fail, or no longer supported", history.worse),
        ("Not tried on the last release (`run` says why)", history.not_tried),
    ):
        if cases:
            say(f"\n{heading}: {first_and_more(cases, _CASES_NAMED)}", "bold red")
