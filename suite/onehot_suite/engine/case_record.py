"""What `results.json` keeps of a case."""

from pathlib import Path

from onehot_suite.spec import numbers
from onehot_suite.spec.case import Case
from onehot_suite.spec.describing import describe_call, describe_each_call, describe_pipeline
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_suite.stored.results import CaseRecord


def describe_case(case: Case | PipelineCase, file: Path | None) -> CaseRecord:
    return CaseRecord(
        call=describe_call(case) if isinstance(case, Case) else describe_pipeline(case),
        operation=case.operation,
        about=case.about,
        source=case.source,
        question=case.question if isinstance(case, Case) else "",
        tags=list(case.tags),
        own=case.own is not None,
        file=str(file) if file and case.own else None,
        has_negative_index=not case.is_generated
        and bool((numbers.widened(case.array()) < 0).any()),
        calls=describe_each_call(case) if isinstance(case, Case) and not case.is_generated else [],
    )
