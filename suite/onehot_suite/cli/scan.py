"""`onehot-suite scan`."""

from argparse import Namespace

from onehot_suite.api.models import scan
from onehot_suite.cli import summary, terminal
from onehot_suite.cli.progress import Terminal
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.models.scanning import CASE_FILE
from onehot_suite.report import scan_text
from onehot_suite.stored.scan import Scan
from onehot_suite.text import indented, one_line

_STYLES = {"differs": "bold red", "unknown": "bold yellow"}


def main(arguments: Namespace) -> Status:
    found = scan(
        arguments.model,
        arguments.source,
        on=arguments.on or None,
        assume=arguments.assume,
        out=arguments.out,
        timeout=arguments.timeout,
        python=arguments.python,
        monitor=Terminal(),
    )
    folder = found.folder or arguments.out
    say_scan(found.data)
    summary.say_target_faults(found.data.targets)
    terminal.say_not_installed(found.data.not_installed)
    say(f"\nReport: {folder / 'scan.md'}")
    if (folder / CASE_FILE).exists():
        say(f"Cases:  {folder / CASE_FILE}")
    return found.status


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
