"""A YAML file as a whole, and its JSON Schema for editors."""

from typing import Any

from onehot_suite.spec.case import Case
from onehot_suite.spec.cause import Cause
from onehot_suite.spec.deviation import Deviation
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_suite.spec.record import Name, Record
from onehot_suite.spec.workload import Workload

SECTIONS: dict[str, type[Record]] = {
    "cases": Case,
    "pipelines": PipelineCase,
    "workloads": Workload,
    "deviations": Deviation,
    "causes": Cause,
}


class Document(Record):
    """A case file of onehot-suite."""

    cases: list[Case] = []
    pipelines: list[PipelineCase] = []
    workloads: list[Workload] = []
    deviations: list[Deviation | Name] = []
    """Your own, and the ids of the shipped ones that you accept on your cases."""
    causes: list[Cause] = []


def json_schema() -> dict[str, Any]:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    document = Document.model_json_schema()
    for model in (Case, PipelineCase, Workload):
        entry = document["$defs"][model.__name__]
        fields = {key: value for key, value in entry["properties"].items() if key != "id"}
        references = {key: {"$ref": f"#/$defs/{model.__name__}/properties/{key}"} for key in fields}
        entry["properties"]["matrix"] = {
            "description": "Lists of values for fields: one case for each combination.",
            "type": "object",
            "properties": {
                key: {"type": "array", "items": field, "minItems": 1}
                for key, field in references.items()
            },
            "additionalProperties": False,
        }
        entry["properties"]["variants"] = {
            "description": "Named groups of fields that change together: one case for each.",
            "type": "object",
            "additionalProperties": {"properties": references, "additionalProperties": False},
        }
        # A matrix or the variants may supply any field but the id.
        entry["if"] = {"anyOf": [{"required": ["matrix"]}, {"required": ["variants"]}]}
        entry["else"], entry["required"] = {"required": entry["required"]}, ["id"]
    return schema | document
