"""What to do about a site: the command that mends it, or the change to make in the source."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from onehot_suite.models.fixing.obstacles import why_not
from onehot_suite.models.graph import Model
from onehot_suite.models.scanning import Finding
from onehot_suite.models.sites import unmoved
from onehot_suite.stored.scan import SiteRecord

IN_THE_SOURCE = (
    "A TFLite file is mended in its source. Keep the indices in range there, mask the rows of the "
    "others, and convert the model again:"
)
MASKING = (
    "valid = (labels >= 0) & (labels < depth); "
    "hot = tf.one_hot(tf.where(valid, labels, tf.zeros_like(labels)), depth) "
    "* tf.cast(valid, tf.float32)[..., None]"
)
_OTHER_TYPES = "Cast its indices to int32 in the source, and give it float32 values."


def advise(
    finding: Finding, model: Model, source: str, assumed: Sequence[str], cases: Path
) -> None:
    record = finding.record
    if record.status in ("safe", "agrees"):
        return
    options = [f"--from={source}", *(f"--assume={each}" for each in assumed)]
    if model.format == "tflite":
        record.notes += [_OTHER_TYPES] * bool(record.fails_on)
        _add(record, IN_THE_SOURCE, MASKING)
    elif _differs_only_past_32_bits(record):
        record.notes.append("No graph can mend this, if the runtime cuts its input to 32 bits.")
    elif obstacle := why_not(finding.site, model.opset):
        record.notes.append(f"fix cannot mend it, as {obstacle}.")
    else:
        fixed = _path(model.path.with_suffix(".fixed.onnx"))
        _add(record, "To fix it:", _command("fix", _path(model.path), *options, "-o", fixed))
    given = unmoved(finding.site.indices, "Cast")
    names = [name for name, tensors in model.inputs.items() if given in tensors]
    could_help = not (assumed or record.fails_on or finding.site.categories)
    if names and could_help and (record.depth or 0) > 0:
        scan = _command(
            "scan", _path(model.path), *options, f"--assume={names[0]}={finding.site.classes}"
        )
        _add(record, "If you know what the input holds, say so:", scan)
    if failure := _first_failure(finding):
        repro = _command("repro", failure[0], _path(cases), f"--target={failure[1]}@{source}")
        _add(record, "For a script that shows it:", repro)


def _add(record: SiteRecord, advice: str, command: str) -> None:
    record.advice.append(advice)
    record.commands.append(command)


def _command(*words: str) -> str:
    return shlex.join(["onehot-suite", *words])


def _path(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)


def _differs_only_past_32_bits(record: SiteRecord) -> bool:
    wrong = [tried.index for tried in record.tried if tried.differs_on]
    return bool(wrong) and not record.fails_on and all(map(is_past_32_bits, wrong))


def is_past_32_bits(index: object) -> bool:
    return isinstance(index, int) and not -(2**31) <= index < 2**31


def _first_failure(finding: Finding) -> tuple[str, str] | None:
    """A case and a runtime."""
    record = finding.record
    failures = [(tried.case, tried.differs_on[0]) for tried in record.tried if tried.differs_on]
    failures += [(finding.cases[0].id, runtime) for runtime in record.fails_on]
    return failures[0] if failures else None
