"""What YAML 1.2 changes for PyYAML, which was written for 1.1, where `off` is false."""

import json
import re
import secrets
from typing import Any

import yaml

STANDARD = "tag:yaml.org,2002:"

_DIGITS = "[0-9][0-9_]*"
_NEW = {
    "null": "~|null|Null|NULL|",
    "bool": "true|True|TRUE|false|False|FALSE",
    "int": "([-+]_*)?[0-9][0-9_]*|[-+]?(0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+)",
    "float": rf"[-+]?({_DIGITS}(\.[0-9_]*|(\.[0-9_]*)?[eE][-+]?[0-9]+)|\.[0-9_]+([eE][-+][0-9]+)?)"
    r"|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
}
_OLD = _NEW | {
    "bool": _NEW["bool"] + "|[yYnN]|yes|Yes|YES|no|No|NO|on|On|ON|off|Off|OFF",
    "int": "[-+]?(0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*|0b[01_]+|0x[0-9a-fA-F_]+)",
    "float": _NEW["float"] + rf"|[-+]?{_DIGITS}(:[0-5]?[0-9])+\.[0-9_]*",
}
PLAIN = {
    version: {STANDARD + name: re.compile(rf"(?:{form})\Z") for name, form in forms.items()}
    for version, forms in (((1, 1), _OLD), ((1, 2), _NEW))
}
"""The forms of unquoted text that are not strings, by their tags. A date is a string."""

_MASK = secrets.token_hex(6)


class _Constructor(yaml.constructor.SafeConstructor):
    bool_values = yaml.constructor.SafeConstructor.bool_values | {"y": True, "n": False}


def scalar(version: tuple[int, int], text: str, tag: str | None, is_plain: bool) -> Any:
    text = unmasked(text)
    if is_plain:
        tag = next((tag for tag, form in PLAIN[version].items() if form.match(text)), None)
    if tag in (None, "!", STANDARD + "timestamp"):
        return text
    try:
        if tag == STANDARD + "int" and version == (1, 2) and not re.search("[box]", text):
            return int(text.replace("_", ""))  # A leading zero no longer means octal.
        return _Constructor().construct_document(yaml.ScalarNode(str(tag), text))
    except (yaml.YAMLError, ValueError, LookupError):
        name = str(tag).replace(STANDARD, "!!")
        raise ValueError(f'"{text[:60]}" cannot be read as {name}') from None


def masked(text: str) -> str:
    """Hides what libyaml refuses: JSON's escapes of an emoji, and anchors such as `&v1.2`.

    Only the parser knows whether a match lies in a string, so `unmasked` puts those back.
    """
    text = re.sub(r"(?m)^\.\.\.(?=\s)", "---", text)  # It also wants each document opened.
    text = re.sub(r"\\u(?=[dD][89a-fA-F][0-9a-fA-F]{2})", rf"\\x5c{_MASK}u", text)
    return re.sub(
        r"(?<=[&*])[\w./+@$=()-]+", lambda name: f"{_MASK}_{name[0].encode().hex()}_", text
    )


def unmasked(text: str) -> str:
    if _MASK not in text:
        return text
    text = re.sub(rf"{_MASK}_([0-9a-f]+)_", lambda name: bytes.fromhex(name[1]).decode(), text)
    text = text.replace(rf"\x5c{_MASK}", "\\")  # It was no escape, or the parser had read it.
    return re.sub(
        rf"(\\{_MASK}u....)+", lambda run: json.loads(f'"{run[0].replace(_MASK, "")}"'), text
    )
