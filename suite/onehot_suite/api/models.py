"""`scan` and `fix`."""

import html
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from onehot_suite.api.choosing import PathLike, check_arguments
from onehot_suite.api.monitor import SILENT, Monitor
from onehot_suite.api.results import html_table
from onehot_suite.engine.environments.uv import Notify
from onehot_suite.engine.registry import known_entries
from onehot_suite.engine.resolving import installed_targets, parse_target, resolve
from onehot_suite.engine.target_run import DEFAULT_TIMEOUT
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.errors import InputError, Status, argument, unknown
from onehot_suite.models.advice import for_tflite
from onehot_suite.models.evidence.example import read_example
from onehot_suite.models.evidence.gathering import Given, Witnesses
from onehot_suite.models.evidence.source_function import source_function
from onehot_suite.models.fixing.meaning import InsteadOfError
from onehot_suite.models.fixing.outcome import Fix
from onehot_suite.models.fixing.output import checked_output
from onehot_suite.models.formats.reading import read_model
from onehot_suite.models.scanning import CASE_FILE, scan_model
from onehot_suite.models.source import assumptions, source_of
from onehot_suite.models.trying import Runtimes
from onehot_suite.report import scan_text
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.spec.loading.writing_cases import cases_text
from onehot_suite.stored.files import claim_folder, folder_for, write_text
from onehot_suite.stored.scan import Scan, SiteRecord
from onehot_suite.stored.witnesses import save_witnesses
from onehot_suite.text import printable

if TYPE_CHECKING:
    import pandas as pd

Assumed = Mapping[str, str] | Sequence[str]
"""Ranges such as "0..149,-100" by input, or texts such as "labels=0..149"."""
_COLUMNS = ("node", "pattern", "depth", "status", "indices")


@dataclass(frozen=True, repr=False, eq=False)
class ScanResults:
    """A status for each site of a model. It is true just when it is `ok`."""

    data: Scan
    """All that scan.json holds."""
    folder: Path | None = None
    """Where scan.json and its report were written, if they were."""
    witnesses: Witnesses = field(default_factory=dict)
    """By the `witness` of a site, a value for each input."""

    @property
    def sites(self) -> list[SiteRecord]:
        return self.data.sites

    @property
    def status(self) -> Status:
        """What the command would exit with."""
        return self.data.status

    @property
    def ok(self) -> bool:
        """Whether every site is `safe` or `agrees`."""
        return self.status == Status.OK

    def __bool__(self) -> bool:
        return self.ok

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each site."""
        import pandas as pd  # It takes half a second.

        return pd.DataFrame(self._rows(), columns=list(_COLUMNS))

    def __repr__(self) -> str:
        return f"<ScanResults: {printable(scan_text.headline(self.data))}>"

    def _repr_html_(self) -> str | None:
        scan = self.data
        lines = scan_text.opening(scan)
        if scan.to_assume not in ({}, scan.assumed) and not (self.ok or scan.unsettled):
            lines.append(f"If your inputs keep to that, scan again with assume={scan.to_assume}.")
        lines += [scan_text.headline(scan), *scan.notes]
        rows = [(s.status, s.name, " ".join(s.sentences)) for s in scan_text.site_texts(scan)[0]]
        paragraphs = "".join(f"<p>{html.escape(printable(line))}</p>" for line in lines)
        return paragraphs + html_table(("status", "site", "detail"), rows)

    def _rows(self) -> list[list[object]]:
        return [[getattr(site, column) for column in _COLUMNS] for site in self.sites]


class FixResults(Fix):
    """What was mended, and what was checked. It is true just when it is `ok`."""

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        counts = f"{len(self.mended)} fixed, {len(self.left)} not fixed"
        return f"<FixResults: {counts}. It is {'ok' if self.ok else 'not ok'}.>"

    def _repr_html_(self) -> str | None:
        rows = [(node, "fixed", change) for node, change in self.mended]
        rows += [(node, "not fixed", why) for node, why in self.left]
        rows += [("", "not known to be right", why) for why in (self.failure, *self.doubts) if why]
        return html_table(("node", "status", "detail"), rows) or None


def scan(
    model: PathLike,
    source: PathLike | None = None,
    *,
    on: str | Sequence[str] | None = None,
    assume: Assumed = (),
    example: Mapping[str, Any] | PathLike | None = None,
    against: Callable[..., Any] | str | None = None,
    out: PathLike | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    python: PathLike | None = None,
    monitor: Monitor = SILENT,
) -> ScanResults:
    """Find the one-hots of an ONNX or TFLite file, and try them on real runtimes.

    Args:
        model: The file.
        source: The contract of the framework that it was written in. By default, the file says.
        on: The runtimes. By default, all that are installed and read the format.
        assume: What its inputs hold, such as `{"labels": "0..149,-100"}`.
        example: One valid value for each input, by name, or an .npz file of them.
        against: The model as it was written, to compare each runtime with. It takes NumPy arrays
            in the order of the file's inputs, and returns an array or a sequence of them.
        out: A folder for scan.json, a report, the cases and the witnesses. By default nothing is
            written.
        timeout: The seconds allowed for one call.
        python: Another Python, or its environment, that runs every runtime.
        monitor: Is told of progress. By default nothing is printed.

    Raises:
        InputError: An argument or the file is wrong.
    """
    check_arguments(locals())
    read, folder = read_model(Path(model)), None if out is None else Path(out)
    written_in, assumed = source_of(read, str(source or "")), assumptions(read, _texts(assume))
    given = Given(
        None if example is None else read_example(example, read),
        None if against is None else source_function(against, Path(python) if python else None),
    )
    targets, cancel = _runtimes(on, read.format, python, monitor.notify), threading.Event()
    claim = claim_folder(folder) if folder else nullcontext()
    with claim, monitor.watching(cancel) as progress:
        runtimes = Runtimes(targets, timeout, progress, cancel)
        found, cases, witnesses = scan_model(read, written_in, assumed, runtimes, given, folder)
        return ScanResults(found, folder and _write(found, cases, witnesses, folder), witnesses)


def fix(
    model: PathLike,
    fixed: PathLike,
    source: PathLike,
    *,
    on: str | Sequence[str] | None = None,
    assume: Assumed = (),
    instead_of_error: InsteadOfError = "raise",
    timeout: float = DEFAULT_TIMEOUT,
    python: PathLike | None = None,
    monitor: Monitor = SILENT,
) -> FixResults:
    """Write an ONNX model whose one-hots keep the meaning that they had in their source.

    Args:
        model: The ONNX file. It is never changed.
        fixed: The file to write. It is not written if a check of it fails.
        source: The contract of the framework that the model was written in.
        instead_of_error: What an index gives where the source raises an error.

    The other arguments are those of `scan`.

    Raises:
        InputError: An argument or the file is wrong.
    """
    check_arguments(locals())
    if instead_of_error not in (choices := get_args(InsteadOfError)):
        cause = unknown("value", instead_of_error, choices)
        raise InputError(f"{argument('instead_of_error')}: {cause}")
    read = read_model(Path(model))
    contract, assumed = find_contract(str(source)), assumptions(read, _texts(assume))
    if read.format == "tflite":
        raise InputError(for_tflite(read, assumed))
    from onehot_suite.models.fixing.fixing import fix_onnx  # It imports onnx.

    output = checked_output(Path(fixed), read.path, read.data_files)
    targets, cancel = _runtimes(on, read.format, python, monitor.notify), threading.Event()
    with monitor.watching(cancel) as progress:
        runtimes = Runtimes(targets, timeout, progress, cancel)
        done = fix_onnx(read, output, contract, assumed, runtimes, instead_of_error)
    return FixResults(**vars(done))


def _texts(assume: Assumed) -> list[str]:
    if isinstance(assume, Mapping):
        return [f"{name}={ranges}" for name, ranges in assume.items()]
    return [assume] if isinstance(assume, str) else list(map(str, assume))


def _runtimes(
    on: str | Sequence[str] | None, model_format: str, python: PathLike | None, notify: Notify
) -> list[ChosenTarget]:
    interpreter = Path(python) if python else None
    if on is None:
        found = (t for t in installed_targets("cpu", interpreter) if t.entry.reads == model_format)
        return sorted(found, key=lambda target: (-target.entry.popularity, target.entry.slow))
    names = [on] if isinstance(on, str) else list(on)
    if not (names and all(isinstance(name, str) for name in names)):
        raise InputError(f"{argument('on')}: name a runtime, or leave it out to get them all")
    for name in names:
        target, place = parse_target(name)[0], argument("on", name)
        if target.entry.reads != model_format:
            readers = ", ".join(e.name for e in known_entries().values() if e.reads == model_format)
            raise InputError(f"{place}: it does not read {model_format}. These do: {readers}.")
        if target.named_contract:
            raise InputError(f"{place}: name the contract with {argument('source')}")
    return resolve(names, "cpu", interpreter, notify)


def _write(found: Scan, cases: Sequence[Case], witnesses: Witnesses, out: Path) -> Path:
    from onehot_suite.report.writing import write_scan  # It brings pandas.

    folder = folder_for(out, complete=found.complete)
    if cases:
        fields = [
            {**case.model_dump(exclude_defaults=True), "operation": case.operation}
            for case in cases
        ]
        write_text(folder / CASE_FILE, cases_text(fields))
    else:
        (folder / CASE_FILE).unlink(missing_ok=True)  # It would be another model's.
    save_witnesses(witnesses, folder)
    found.save(folder / "scan.json")
    write_scan(found, folder)
    return folder
