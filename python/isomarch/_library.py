"""Calls libisomarch, and turns Python values into its structs. The header is the only description of those."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import cffi

ffi = cffi.FFI()
ffi.cdef(Path(__file__).with_name("api.h").read_text())
library = ffi.dlopen(str(Path(__file__).with_name("library")))

# The start of the constants' names, for each enumeration that an option takes.
_PREFIXES = {
    "IsomarchDeviceKind": "ISOMARCH_DEVICE_",
    "IsomarchPass": "ISOMARCH_PASS_",
    "IsomarchProjection": "ISOMARCH_PROJECTION_",
    "IsomarchShading": "ISOMARCH_SHADING_",
}


class Error(Exception):
    """A bad scene or a failed job. The message is the library's, with the file and line where it has them."""


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function whose last parameter is an IsomarchError."""
    error = ffi.new("IsomarchError *")
    result = function(*arguments, error)
    if not result:
        raise Error(os.fsdecode(ffi.string(error.message)))
    return result


def call_interruptibly(function: Callable[..., Any], *arguments: Any) -> Any:
    """The same, with an IsomarchProgress before the error, through which Ctrl-C cancels the job."""
    raised: list[BaseException] = []
    report = ffi.callback(
        "bool(void *, double)", lambda *_: True, error=False, onerror=lambda _, value, __: raised.append(value)
    )
    try:
        return call(function, *arguments, ffi.new("IsomarchProgress *", {"report": report}))
    finally:
        if raised:
            raise raised[0] from None


class Struct:
    """A C struct made from a mapping, which keeps alive the strings that it points to."""

    def __init__(self, name: str, fields: Mapping[str, Any]) -> None:
        self._kept: list[Any] = []
        self.pointer = ffi.new(f"{name} *", self._convert(ffi.typeof(name), fields))

    def _convert(self, kind: Any, value: Any) -> Any:
        if kind.kind == "struct":
            kinds = {name: field.type for name, field in kind.fields}
            if unknown := value.keys() - kinds.keys():
                raise TypeError(f"there is no option {unknown.pop()!r}")
            return {name: self._convert(kinds[name], item) for name, item in value.items()}
        if kind.kind == "array":
            if kind.item.kind == "primitive" and len(value) != kind.length:
                raise ValueError(f"expected {kind.length} numbers, not {value!r}")
            return [self._convert(kind.item, item) for item in value]
        if kind.kind == "enum" and isinstance(value, str):
            choices = {name.removeprefix(_PREFIXES[kind.cname]).lower(): n for name, n in kind.relements.items()}
            if value not in choices:
                raise ValueError(f"{value!r} is not one of {', '.join(sorted(choices))}")
            return choices[value]
        if kind.cname == "char *":
            self._kept.append(ffi.new("char[]", os.fsencode(value)))
        elif kind.cname == "char * *":
            self._kept.append(ffi.new("char *[]", [*(self._convert(kind.item, item) for item in value), ffi.NULL]))
        else:
            return value
        return self._kept[-1]


def to_python(value: Any) -> Any:
    """Copies a C value of numbers, arrays and structs."""
    if not isinstance(value, ffi.CData):
        return value
    if ffi.typeof(value).kind == "array":
        return tuple(map(to_python, value))
    return {name: to_python(getattr(value, name)) for name, _ in ffi.typeof(value).fields}
