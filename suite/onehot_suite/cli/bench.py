"""`onehot-suite bench`."""

from argparse import Namespace

from onehot_suite.bench.rounds import Benchmark, status
from onehot_suite.cli import interrupts, summary, terminal
from onehot_suite.cli.progress import showing_progress
from onehot_suite.engine.corpus import load, with_shipped_deviations
from onehot_suite.engine.resolving import resolve
from onehot_suite.errors import InputError, Status
from onehot_suite.report import ranking, timing_tables
from onehot_suite.report.reading import Runs
from onehot_suite.report.writing import write_report
from onehot_suite.spec.loading.contracts import shipped
from onehot_suite.spec.loading.selection import select
from onehot_suite.stored.files import claim_folder, folder_for
from onehot_suite.stored.timings import Timings
from onehot_suite.text import counted, in_words
from onehot_targets.cores import usable_cores


def main(arguments: Namespace) -> Status:
    corpus = with_shipped_deviations(load(arguments.files or [shipped("workloads")]))
    workloads = select(corpus.workloads, arguments.k, corpus.files, "workload", arguments.files)
    for note in corpus.notes:
        terminal.notify(note)
    if corpus.cases:
        terminal.notify(f"Not timed: {counted(len(corpus.cases), 'case')}, which `run` takes.")
    cores = len(usable_cores())
    if (threads := arguments.threads or cores) > cores:
        raise InputError(f"--threads {threads}: this process may use only {cores} cores")
    targets = resolve(arguments.target, arguments.device, arguments.python, terminal.notify)
    left_out = [
        t.name for t in targets if not (arguments.target or t.entry.timed or t.entry.offered_by)
    ]
    targets = [target for target in targets if target.name not in left_out]

    benchmark = Benchmark(workloads, targets, corpus.deviations, threads)
    with claim_folder(arguments.out):
        with showing_progress() as progress:
            timings = benchmark.run(arguments.processes, progress)
        timings.left_out = left_out
        with interrupts.ignored():
            folder = folder_for(arguments.out, complete=timings.complete)
            timings.save(data := folder / "timings.json")
            page = write_report(Runs.of([timings]), folder)

    _say_timings(timings)
    summary.say_target_faults(timings.targets)
    for each in (untimed for untimed in timings.untimed if untimed.wrong or untimed.unjudged):
        heading = "FAIL" if each.wrong else "SUITE FAULT"
        terminal.say(f"{heading}  {each.target}  {each.workload}: {each.reason}", "bold red")
    missed = benchmark.missed(timings, named=bool(arguments.target))
    if missed and timings.complete:
        terminal.say(f"ERROR  There is no timing of {in_words(sorted(missed))}.", "bold red")
    summary.say_ending(timings, page, data, all_targets=not arguments.target)
    return status(timings, missed)


def _say_timings(timings: Timings) -> None:
    standings = ranking.standings(timings)
    ours = [name for name, target in timings.targets.items() if target.kind == "in-house"]
    for title, frame in (
        ("The first three places on each workload", timing_tables.leaders_table(standings, ours)),
        ("Geometric means", timing_tables.means_table(ranking.means(standings), ours)),
        ("Not timed", timing_tables.untimed(timings)),
    ):
        if len(frame):
            terminal.say(f"\n{title}", "bold")
            terminal.table(list(frame.columns), frame.itertuples(index=False))
