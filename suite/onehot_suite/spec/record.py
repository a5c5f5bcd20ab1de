"""The base of everything that people write in YAML."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from onehot_suite.errors import unknown

_OTHER_NAMES = {"num_classes": "depth", "classes": "depth", "labels": "indices", "dim": "axis"}


class FieldError(ValueError):
    """A fault in a record, with the path to the part that holds it."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


class Record(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = cls.model_fields
        for key in data:
            if key not in fields:
                meant = _OTHER_NAMES.get(key)
                hint = f'unknown key "{key}". Did you mean "{meant}"?'
                raise FieldError(hint if meant in fields else unknown("key", key, fields), str(key))
        # An optional text or list that is left blank, as in "about:", is just not given.
        return {k: v for k, v in data.items() if v is not None or fields[k].default not in ("", ())}


def _check_integer(value: Any) -> Any:
    if isinstance(value, str) and value.lower() in ("none", "nil"):
        raise ValueError(f'expected an integer, got "{value}". To infer a depth, write null.')
    if isinstance(value, bool):
        raise ValueError(f"expected an integer, got {str(value).lower()}")
    return value


def _one_line(text: str) -> str:
    if not text.strip() or not text.isprintable():
        raise ValueError(f"expected one line of printable text, got {text!r}")
    return text


Integer = Annotated[int, Field(ge=-(2**63), lt=2**63), BeforeValidator(_check_integer)]
Count = Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(_check_integer)]
Name = Annotated[str, AfterValidator(_one_line)]
