"""Loads case files, and folders of them."""

import filecmp
import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from onehot_suite import limits
from onehot_suite.engine.expectations import check_expect
from onehot_suite.errors import InputError, unknown
from onehot_suite.spec.case import Case
from onehot_suite.spec.cause import Cause
from onehot_suite.spec.deviation import Deviation
from onehot_suite.spec.document import SECTIONS
from onehot_suite.spec.loading.contracts import shipped
from onehot_suite.spec.loading.matrix import expand
from onehot_suite.spec.loading.python_values import as_written
from onehot_suite.spec.loading.yaml_file import Location, YamlDocument, explain, read_documents
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_suite.spec.record import FieldError
from onehot_suite.spec.workload import Workload

AnyCase = Case | PipelineCase
R = TypeVar("R", Deviation, Cause)
_SOURCES = "suite/onehot_suite"


@dataclass
class Corpus:
    cases: list[AnyCase] = field(default_factory=list)
    workloads: list[Workload] = field(default_factory=list)
    deviations: list[Deviation] = field(default_factory=list)
    causes: list[Cause] = field(default_factory=list)
    files: dict[str, Path | None] = field(default_factory=dict)
    """Where each case comes from, if the user gave it. One from Python has no file."""
    deviation_files: set[Path] = field(default_factory=set)
    passed_over: list[Path] = field(default_factory=list)
    """The JSON files in the folders that are no case files."""
    empty_files: list[Path] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        return [
            *(f"Not read, as it has no list of cases: {path}" for path in self.passed_over),
            *(f"{path}: this file is empty." for path in self.empty_files),
        ]


def load(
    paths: Sequence[Path], dicts: Sequence[Mapping[str, Any]] = (), *, by_user: bool = True
) -> Corpus:
    reader = _Reader(by_user=by_user)
    found = (file for given in paths for file in _files(given, reader.corpus.passed_over))
    for path in {file.resolve(): file for file in found}.values():
        documents = read_documents(path)
        if not documents:
            reader.corpus.empty_files.append(path)
        for document in documents:
            reader.read(document)
    for number, fields in enumerate(dicts):
        reader.read_dict(number, fields)
    return reader.corpus


def load_cases(paths: Sequence[Path], dicts: Sequence[Mapping[str, Any]] = ()) -> Corpus:
    """The given cases, with the shipped deviations. Deviations alone go with the shipped cases."""
    corpus = load(paths, dicts)
    if not (paths or dicts) or (corpus.deviations and not (corpus.files or corpus.empty_files)):
        corpus.cases = list(_shipped("one_hot", "pipelines", "operations").cases)
    return with_shipped_deviations(corpus)


def with_shipped_deviations(corpus: Corpus) -> Corpus:
    """A user's own deviation or cause takes the place of a shipped one with its id."""
    known = _shipped("deviations")
    corpus.deviations = _merged(corpus.deviations, known.deviations)
    corpus.causes = _merged(corpus.causes, known.causes)
    causes = [cause.id for cause in corpus.causes]
    for deviation in corpus.deviations:
        if deviation.cause and deviation.cause not in causes:
            raise InputError(
                f'deviation "{deviation.id}": {unknown("cause", deviation.cause, causes)}'
            )
    return corpus


@cache
def _shipped(*folders: str) -> Corpus:
    return load([shipped(folder) for folder in folders], by_user=False)


def _is_shipped(file: Path) -> bool:
    """In the package, or unchanged in a checkout. A copy anywhere else is the user's."""
    file = file.resolve()
    packaged = shipped("one_hot").parent / file.parent.name / file.name
    if not packaged.is_file():
        return False
    in_checkout = file.parent.parent.name == "cases" and (file.parents[2] / _SOURCES).is_dir()
    return file == packaged.resolve() or (in_checkout and filecmp.cmp(file, packaged, False))


def _merged(own: list[R], shipped: list[R]) -> list[R]:
    taken = {each.id for each in own}
    return own + [each for each in shipped if each.id not in taken]


def _files(path: Path, passed_over: list[Path]) -> Iterator[Path]:
    if path.suffix.lower() in (".onnx", ".tflite"):
        command = shlex.join(["onehot-suite", "scan", str(path)])
        raise InputError(
            f"{path}: this is a model, not a file of cases. To check it, run: {command}"
        )
    if not path.is_dir():
        yield path
        return
    found = []
    for file in sorted(path.rglob("*")):
        suffix = file.suffix.lower()
        if file.is_dir() or any(part.startswith(".") for part in file.relative_to(path).parts):
            continue
        if suffix == ".json" and _is_other_json(file):
            passed_over.append(file)
        elif suffix in (".yaml", ".yml", ".json"):
            found.append(file)
    if not found:
        raise InputError(f"{path}: this folder holds no case file, in YAML or JSON")
    yield from found


def _is_other_json(file: Path) -> bool:
    """Such as a run's results. One that cannot be read may be cases, so its error is shown."""
    try:
        data = json.loads(file.read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return not (isinstance(data, dict) and any(isinstance(data.get(key), list) for key in SECTIONS))


class _Reader:
    def __init__(self, *, by_user: bool) -> None:
        self.corpus = Corpus()
        self._by_user = self._is_own = by_user
        self._places: dict[tuple[object, str], tuple[YamlDocument | None, Location]] = {}

    def read(self, document: YamlDocument) -> None:
        if not isinstance(document.data, dict):
            raise document.error([], 'expected a mapping, with a list of cases under "cases:"')
        keys = document.data.keys()
        if "name" in keys and keys & {"extends", "signature"} and not keys & SECTIONS.keys():
            return  # A contract, kept beside the cases.
        self._is_own = self._by_user and not _is_shipped(document.path)
        for section, entries in document.data.items():
            if section not in SECTIONS:
                raise document.error([section], unknown("key", section, SECTIONS))
            if not isinstance(entries or [], list):
                raise document.error([section], f'"{section}" is a list: start each with "- id:"')
            for number, entry in enumerate(entries or []):
                self._read_entry(document, section, number, entry)

    def read_dict(self, number: int, fields: Mapping[str, Any]) -> None:
        self._is_own = True
        self._read_entry(None, "cases", number, as_written({"id": f"case-{number + 1}", **fields}))

    def _read_entry(
        self, document: YamlDocument | None, section: str, number: int, entry: Any
    ) -> None:
        fields, place = entry, (section, number)
        if document and section == "deviations" and isinstance(entry, str):
            self._accept(entry, document, place)
            return
        try:
            for fields in expand(entry, room=limits.CASES - len(self._places)):
                context = {"folder": document.path.parent if document else Path()}
                self._add(
                    SECTIONS[section].model_validate(fields, context=context), document, place
                )
        except (ValidationError, FieldError) as invalid:
            location, cause = explain(invalid)
            if location and isinstance(entry, dict) and location[0] not in entry:
                location = ("matrix" if "matrix" in entry else "variants", *location)
            named = isinstance(fields, dict) and "id" in fields
            name = f'"{fields["id"]}"' if named else f"number {number + 1}"
            if document:
                raise document.error(
                    (*place, *location), f"{section[:-1]} {name}: {cause}"
                ) from None
            key = f"{location[0]}: " if location and str(location[0]) not in cause else ""
            raise InputError(f"case {name}: {key}{cause}") from None

    def _accept(self, name: str, document: YamlDocument, place: Location) -> None:
        """The id of a shipped deviation stands for the whole of it."""
        known = {deviation.id: deviation for deviation in _shipped("deviations").deviations}
        if name not in known:
            raise document.error(place, unknown("shipped deviation", name, known))
        self.corpus.deviations = _merged(self.corpus.deviations, [known[name].as_accepted()])
        self.corpus.deviation_files.add(document.path)

    def _add(self, record: Any, document: YamlDocument | None, place: Location) -> None:
        key = (isinstance(record, Deviation | Cause) and type(record), record.id)
        if key in self._places:
            first, its_place = self._places[key]
            where = f"{first.path}:{first.line(its_place)}" if first else "an earlier dict"
            raise FieldError(f"duplicate id, first used at {where}", "id")
        self._places[key] = document, place
        path = document.path if document else None
        if path and isinstance(record, Deviation | Cause):
            self.corpus.deviation_files.add(path)
        else:
            self.corpus.files[record.id] = path
        if isinstance(record, Cause):
            self.corpus.causes.append(record)
        elif isinstance(record, Deviation):
            self.corpus.deviations.append(record.as_accepted() if self._by_user else record)
        elif isinstance(record, Workload):
            self.corpus.workloads.append(record.as_own() if self._is_own else record)
        else:
            own = check_expect(record, path.parent if path else Path(), is_own=self._is_own)
            self.corpus.cases.append(record.as_own(own) if self._is_own else record)
