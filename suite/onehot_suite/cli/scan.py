"""`onehot-suite scan`."""

from argparse import Namespace

from onehot_suite.cli import summary, terminal
from onehot_suite.cli.choosing import chosen_runtimes
from onehot_suite.cli.progress import showing_progress
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.loading.writing_cases import cases_text
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.scanning import CASE_FILE, scan_model
from onehot_suite.models.source import assumptions, source_of
from onehot_suite.models.trying import Runtimes
from onehot_suite.report import scan_text
from onehot_suite.report.writing import write_scan
from onehot_suite.runner.registry import install_readers
from onehot_suite.stored.files import claim_folder, folder_for, write_text
from onehot_suite.stored.scan import Scan
from onehot_suite.text import indented, one_line

_STYLES = {"differs": "bold red", "unknown": "bold yellow"}


def main(arguments: Namespace) -> Status:
    model = read_model(arguments.model)
    source, assumed = source_of(model, arguments.source), assumptions(model, arguments.assume)
    targets = chosen_runtimes(arguments, model.format)
    with claim_folder(arguments.out):
        with showing_progress() as progress:
            runtimes = Runtimes(targets, arguments.timeout, progress)
            scan, cases = scan_model(model, source, assumed, runtimes, arguments.out)
        folder = folder_for(arguments.out, complete=scan.complete)
        if cases:
            fields = [case.model_dump(exclude_defaults=True) for case in cases]
            write_text(folder / CASE_FILE, cases_text(fields))
        else:
            (folder / CASE_FILE).unlink(missing_ok=True)  # It would be another model's.
        scan.save(folder / "scan.json")
        page = write_scan(scan, folder)

    say_scan(scan)
    summary.say_target_faults(scan.targets)
    if scan.sites and not targets:
        terminal.say_not_installed(install_readers(model.format))
    say(f"\nReport: {page}")
    if cases:
        say(f"Cases:  {folder / CASE_FILE}")
    return scan.status


def say_scan(scan: Scan) -> None:
    say(scan_text.headline(scan), "bold")
    for line in scan_text.basis(scan):
        say(one_line(line))
    sites, left_out = scan_text.site_texts(scan)
    for site in sites:
        say(f"\n{site.status.upper():<8} {site.name}", _STYLES.get(site.status, "bold"))
        say(indented("\n".join(map(one_line, site.sentences))))
        if site.rows:
            say()
            terminal.table(site.headings, site.rows, indent=6)
        for advice, command in site.advice:
            say(indented(f"\n{advice}\n  {one_line(command)}"))
    for line in left_out:
        say(f"\n{line}")
