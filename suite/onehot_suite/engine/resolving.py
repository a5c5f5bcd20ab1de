"""From the names that a user gives to targets, without importing any framework.

A name is `T`, `T==VERSION` or `EXPORTER+RUNTIME`, in which either part may have a version, or else
the location of a user's kernel. `@CONTRACT` may follow.
"""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from packaging.version import InvalidVersion, Version

from onehot_suite.engine.environments.installing import release_environment
from onehot_suite.engine.environments.interpreter import OWN, Environment, environment_of
from onehot_suite.engine.environments.uv import Notify
from onehot_suite.engine.registry import (
    Entry,
    compose,
    install_command,
    known_entries,
    missing_modules,
    user_entry,
)
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.errors import InputError, argument, unknown
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.spec.loading.manifests import distributions_of
from onehot_targets.loader import is_library

Pins = dict[str, str]
"""The release that is asked for, by module."""


def resolve(
    names: Sequence[str],
    device: Device = "cpu",
    python: Path | None = None,
    notify: Notify = lambda line: None,
) -> list[ChosenTarget]:
    """With no names, every installed target. Releases are installed once every name is read."""
    environment, place = environment_of(python), argument("python", python)
    if not names:
        if targets := installed_targets(device, python):
            return targets
        raise InputError(f"{place}: it has none of the frameworks")
    parsed = [parse_target(name, device) for name in dict.fromkeys(names)]
    if python:
        for target, pins in parsed:
            _check_fits(target, pins, environment)
        return [replace(target, environment=environment) for target, _ in parsed]
    for target, pins in parsed:
        if own := target.entry.own_environment:
            pins.setdefault(target.entry.needs[0], own.release)
    return [at_release(t, pins, notify) if pins else t for t, pins in parsed]


def installed_targets(device: Device = "cpu", python: Path | None = None) -> list[ChosenTarget]:
    """Every default list comes from here. Each runs where it was found, so none is installed."""
    environment = environment_of(python)
    return [
        replace(parse_target(entry.name, device)[0], environment=environment, named=False)
        for entry in known_entries().values()
        if not missing_modules(entry, environment) and not (entry.offered_by and python)
    ]


def parse_target(name: str, device: Device = "cpu") -> tuple[ChosenTarget, Pins]:
    base, contract_name = _split_contract(name)
    if "==" in contract_name:
        rules, _, version = contract_name.partition("==")
        raise InputError(f'target "{name}": put the version first, as in {base}=={version}@{rules}')
    entry, pins = (_user_entry(base), {}) if ":" in base else _named_entry(base)
    contract = contract_for(entry, contract_name)
    release = pins.get(entry.needs[0], "") if pins else ""
    return ChosenTarget(name, entry, contract, device, OWN, contract_name, release), pins


def with_contract(name: str, contract: str) -> str:
    """One that the name already has is kept."""
    return f"{name}@{contract}" if contract and not _split_contract(name)[1] else name


def _split_contract(name: str) -> tuple[str, str]:
    base, at, contract = name.rpartition("@")
    return (base, contract) if at and ":" not in contract else (name, "")  # A path may hold an @.


def at_release(target: ChosenTarget, pins: Pins, notify: Notify) -> ChosenTarget:
    others = [module for module in target.entry.modules if module not in pins]
    packages = {distributions_of(module)[0]: version for module, version in pins.items()}
    companions = [distributions_of(module)[0] for module in others]
    own = target.entry.own_environment
    python = own.python if own else sys.executable
    try:
        environment = release_environment(packages, companions, notify, python)
    except InputError as error:
        raise type(error)(f'target "{target.name}": {error}') from None
    return replace(target, environment=environment)


def check_has_releases(entry: Entry) -> None:
    if not entry.has_releases:
        raise InputError(
            f"{entry.name} is not a framework, so it has no releases to install. "
            f"To run it beside other packages, use {argument('python')}."
        )


def check_version(version: str, place: str) -> str:
    try:
        return str(Version(version))
    except InvalidVersion:
        raise InputError(f'{place}: "{version}" is no version, such as 1.26.0') from None


def _check_fits(target: ChosenTarget, pins: Pins, environment: Environment) -> None:
    place = argument("python", environment.python)
    if pins:
        raise InputError(f'{place}: nothing is installed there, so "{target.name}" can have no ==')
    if missing := missing_modules(target.entry, environment):
        raise InputError(
            f"{place}: it lacks {' and '.join(missing)}, which {target.name} needs. "
            f"With that Python, run: {install_command(target.entry, environment)}"
        )


def _named_entry(text: str) -> tuple[Entry, Pins]:
    entries = known_entries()
    if text in entries:
        return entries[text], {}
    # A version may hold a + of its own, as in 2.13.0+cpu.
    first, _, last = text.rpartition("+")
    is_route = first and ("==" not in first or last.partition("==")[0].strip() in entries)
    found, pins = [], {}
    for part in (first, last) if is_route else (text,):
        name, pinned, version = (word.strip() for word in part.partition("=="))
        if name not in entries:
            raise InputError(_no_such_target(name, text))
        found.append(entries[name])
        if pinned:
            check_has_releases(entries[name])
            pins[entries[name].needs[0]] = check_version(version, f'target "{text}"')
    return (compose(*found) if is_route else found[0]), pins


def _no_such_target(name: str, text: str) -> str:
    if not name:
        return f'target "{text}": a name is missing, as in torch-onnx+onnxruntime'
    if name.endswith((".py", ".so", ".dylib")):
        return f'target "{text}": name the function too, as in {text}:one_hot'
    if loose := re.fullmatch(r"([\w-]+) *[<>~!=]=? *(\S+)", name):
        return f'target "{text}": name one release, as in {loose[1]}=={loose[2]}'
    return unknown("target", name, known_entries())


def _user_entry(location: str) -> Entry:
    place, _, function = location.rpartition(":")
    if not place or not function:
        raise InputError(f'target "{location}": write it as path/to/file.py:function')
    if place.endswith((".c", ".cc", ".cpp")) and Path(place).is_file():
        raise InputError(f'target "{location}": compile it first, and name the shared library')
    if (place.endswith(".py") or is_library(location)) and not Path(place).is_file():
        raise InputError(f'target "{location}": there is no file {place}')
    entry = user_entry(location, location)
    if "==" in function:
        check_has_releases(entry)
    return entry


def contract_for(entry: Entry, named: str) -> Contract:
    contract = find_contract(named or entry.contract)
    if entry.has_signature:
        return contract.taking(find_contract(entry.contract).signature)
    # A kernel takes the depth as a plain number.
    contract = contract.taking(contract.signature.model_copy(update={"depth_dtypes": ()}))
    if (contract.negative.rule, contract.out_of_range.rule) != ("off", "off"):
        contract = contract.without("output_shape")  # clDNN's form has no other range rules.
    return contract.without("depth_vector", *entry.lacks).without_text()
