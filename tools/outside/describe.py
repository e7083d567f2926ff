"""Turns the functions of a tool file into tool definitions, and JSON into their arguments."""

import enum
import inspect
import json
import os
import re
import types
import typing
from collections import abc
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

type Json = dict[str, Any]

SCALARS: dict[Any, str] = {str: "string", bool: "boolean", int: "integer", float: "number", Decimal: "number"}
LISTS = (list, abc.Sequence)
DICTS = (dict, abc.Mapping)

SECTION = re.compile(r"(Args|Arguments|Parameters|Returns?|Raises|Yields|Examples?|Notes?):(\s|$)")
ENTRY = re.compile(r"(\w+)\s*(?:\([^:]*\))?\s*:(.*)")


class ToolError(Exception):
    """A mistake whose message already says where it is and what to do."""


@dataclass
class Tool:
    function: abc.Callable[..., abc.Awaitable[object]]
    where: str
    definition: Json
    hints: dict[str, Any]
    # The parameters that may be None but have no default. A model leaves them out.
    omitted: dict[str, None]

    def arguments(self, given: Json) -> Json:
        return {**self.omitted, **{name: convert(value, self.hints.get(name)) for name, value in given.items()}}


def find_tools(module: types.ModuleType) -> tuple[dict[str, Tool], list[str]]:
    """Returns the usable tools of a file, and what is wrong with the others."""
    tools, problems, plain = {}, [], []
    for name, function in vars(module).items():
        original = inspect.unwrap(function) if inspect.isfunction(function) else None
        if name.startswith("_") or not inspect.isfunction(original) or original.__module__ != module.__name__:
            continue
        where = f"{os.path.basename(original.__code__.co_filename)}:{original.__code__.co_firstlineno}"
        if not inspect.iscoroutinefunction(function) and not inspect.iscoroutinefunction(original):
            plain.append(f"{where}: {name} is not a tool; write async def to make it one")
            continue
        try:
            tools[name] = describe(name, function, where)
        except ToolError as problem:
            problems.append(f"{where}: {name} {problem}")
        except RecursionError, NameError:
            problems.append(f"{where}: {name} has a type alias that names itself or something unknown; correct it, or use Any")
    if not tools and not problems:
        problems = plain or ["it has no public async def; add one, or start the name of a helper file with _"]
    return tools, problems


def describe(name: str, function: abc.Callable[..., Any], where: str) -> Tool:
    parameters = inspect.signature(function).parameters
    description, explained = read_docstring(inspect.getdoc(function) or "", parameters)
    if not description:
        raise ToolError("has no description; start it with a docstring that says what it does")
    try:
        hints = typing.get_type_hints(function)
    except Exception as error:
        raise ToolError(f"has a type hint that cannot be read ({error}); import or correct it") from error

    properties, required, omitted = {}, [], []
    for key, parameter in parameters.items():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise ToolError(f"cannot be given {parameter} by name; use plain named parameters")
        if key not in hints:
            raise ToolError(f"has no type hint for {key}; add one, such as {key}: str")
        if not explained.get(key):
            raise ToolError(f'does not describe {key}; add "{key}: what it is" under "Args:" in the docstring')
        properties[key] = {**schema_of(hints[key]), "description": explained[key]}
        if parameter.default is not parameter.empty:
            properties[key].update(default_of(parameter.default))
        elif types.NoneType in members(hints[key]):
            omitted.append(key)
        else:
            required.append(key)
    schema = {"type": "object", "properties": properties, "required": required}
    definition = {"name": name, "description": description, "inputSchema": schema}
    return Tool(function, where, definition, hints, dict.fromkeys(omitted))


def read_docstring(text: str, parameters: abc.Container[str]) -> tuple[str, dict[str, str]]:
    """Splits a docstring into its Args section, by parameter, and everything else."""
    prose: list[str] = []
    explained: dict[str, str] = {}
    in_args, current = False, ""
    for line in text.splitlines():
        if section := SECTION.match(line):
            in_args = section[1] in ("Args", "Arguments", "Parameters")
            line = line[section.end() :] if in_args else line
        entry = ENTRY.match(line.strip().lstrip("-* "))
        if not in_args:
            prose.append(line)
        elif entry and entry[1] in parameters:
            current = entry[1]
            explained[current] = entry[2].strip()
        elif current:
            explained[current] = f"{explained[current]} {line.strip()}".strip()
    return "\n".join(prose).strip(), explained


def members(hint: Any) -> list[Any]:
    """Takes a hint apart into the types that it allows, looking through `type` aliases."""
    if isinstance(hint, typing.TypeAliasType):
        return members(hint.__value__)
    if typing.get_origin(hint) is types.UnionType:
        return [member for option in typing.get_args(hint) for member in members(option)]
    return [hint]


def alternatives(hint: Any) -> list[Any]:
    return [member for member in members(hint) if member not in (None, types.NoneType)]


def is_enum(hint: Any) -> bool:
    return isinstance(hint, enum.EnumType)


def schema_of(hint: Any) -> Json:
    options = alternatives(hint)
    if len(options) != 1:
        return {"anyOf": [schema_of(option) for option in options]}
    hint = options[0]
    origin, inner = typing.get_origin(hint) or hint, typing.get_args(hint)
    if hint is Any:
        return {}
    if origin is typing.Literal or is_enum(hint):
        values = [value for value in inner or [member.value for member in hint] if value is not None]
        kinds = {type(value) for value in values}
        return {**(schema_of(kinds.pop()) if len(kinds) == 1 else {}), "enum": values}
    if origin in SCALARS:
        return {"type": SCALARS[origin]}
    if origin in LISTS:
        return {"type": "array", "items": schema_of(inner[0]) if inner else {}}
    if origin in DICTS:
        return {"type": "object", **({"additionalProperties": schema_of(inner[1])} if inner else {})}
    raise ToolError(
        f"takes a {getattr(hint, '__name__', hint)}, which JSON cannot carry; "
        "use str, int, float, Decimal, bool, list, dict, Literal or an Enum"
    )


def default_of(value: object) -> Json:
    """Returns the part of a schema that gives a default, which is empty if JSON cannot say it."""
    if isinstance(value, enum.Enum):
        value = value.value
    if isinstance(value, Decimal):
        value = float(value)
    try:
        json.dumps(value, allow_nan=False)
    except TypeError, ValueError:
        return {}
    return {} if value is None else {"default": value}


def option_for(value: Any, options: list[Any]) -> Any:
    """Picks the member of a union that a JSON value is meant for."""
    kinds = {list: LISTS, dict: DICTS, Decimal: (Decimal, float), int: (int, Decimal, float), str: (str,)}
    for kind in kinds.get(type(value), ()):
        for option in options:
            if (typing.get_origin(option) or option) is kind:
                return option
    return next((option for option in options if is_enum(option) and any(m.value == value for m in option)), Any)


def convert(value: Any, hint: Any) -> Any:
    """Gives a JSON value the type of its hint. Fractions arrive as Decimal, so that an amount can keep every digit."""
    options = alternatives(hint)
    hint = options[0] if len(options) == 1 else option_for(value, options)
    item = (typing.get_args(hint) or (Any,))[-1]
    if isinstance(value, list):
        return [convert(each, item) for each in value]
    if isinstance(value, dict):
        return {key: convert(each, item) for key, each in value.items()}
    if value is not None and hint in (int, float, Decimal):
        return hint(value)
    value = float(value) if isinstance(value, Decimal) else value
    return hint(value) if value is not None and is_enum(hint) else value
