"""`onehot-suite scan`."""

import textwrap
from argparse import Namespace

from onehot_suite.api.models import scan
from onehot_suite.cli import summary, terminal
from onehot_suite.cli.arguments import keywords
from onehot_suite.cli.progress import Terminal
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status
from onehot_suite.report import scan_text
from onehot_suite.stored.scan import Scan
from onehot_suite.text import one_line

_STYLES = {"differs": "bold red", "unknown": "bold yellow"}
_COLUMNS, _INDENT, _PARAGRAPHS = 100, 6, 5


def main(arguments: Namespace) -> Status:
    found = scan(**keywords(arguments), monitor=Terminal())
    say_scan(found.data)
    summary.say_target_faults(found.data.targets)
    terminal.say_not_installed(found.data.not_installed)
    say(f"\nReport: {(found.folder or arguments.out) / 'scan.md'}")
    return found.status


def say_scan(scan: Scan) -> None:
    opening = scan_text.opening(scan)
    for paragraph in opening[:_PARAGRAPHS]:
        _say_wrapped(paragraph, "bold red" if paragraph in scan.example_faults else "bold")
    if opening[_PARAGRAPHS:]:
        say("The report has the other inputs.")
    if opening:
        say()
    for advice, command in zip(scan.advice, scan.commands, strict=True):
        _say_wrapped(advice)
        say(f"  {one_line(command)}")
    if scan.advice:
        say()
    for line in (scan_text.headline(scan), *scan_text.basis(scan)):
        _say_wrapped(line)
    sites, left_out = scan_text.site_texts(scan, brief=True)
    for site in sites:
        say(f"{site.status.upper():<8} {site.name}", _STYLES.get(site.status, "bold"))
        for sentence in site.sentences:
            _say_wrapped(sentence, indent=_INDENT)
        if site.rows:
            say()
            terminal.table(site.headings, site.rows, indent=_INDENT)
    for line in left_out:
        say(line)


def _say_wrapped(text: str, style: str = "", indent: int = 0) -> None:
    width = min(terminal.console().width, _COLUMNS) - indent
    for line in textwrap.wrap(
        one_line(text), width, break_long_words=False, break_on_hyphens=False
    ):
        say(f"{'':<{indent}}{line}", style)
