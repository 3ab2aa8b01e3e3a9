"""Reads the small files that people write by hand."""

import json
import re
import reprlib
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from curvebench.errors import UserError, did_you_mean

_KINDS: dict[object, str] = {
    str: "a string in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    dict: "a table",
    list[str]: "a list of strings",
    list[int]: "a list of whole numbers",
}


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        link = f", a link to {path.readlink()}" if path.is_symlink() else ""
        raise UserError(f"Cannot read {path}{link}: {error.strerror}.") from None


def _parsed(path: Path, language: str, parse: Callable[[str], Any]) -> Any:
    """An error quotes the place in ASCII, which shows a no-break space or a curly quote for what it is."""
    text = read_text(path)
    try:
        return parse(text)
    except ValueError as error:
        quote = ""
        if place := re.search(r"line (\d+),? column (\d+)", str(error)):
            line, column = text.split("\n")[int(place[1]) - 1], int(place[2])
            quote = f", near {line[max(column - 30, 0) : column + 30].strip(' ')!a}"
        raise UserError(f"{path} is not valid {language}: {error}{quote}.") from None


def read_json(path: Path) -> object:
    return _parsed(path, "JSON", json.loads)


def read_toml(path: Path, schema: Mapping[str, object]) -> dict[str, Any]:
    return validate(_parsed(path, "TOML", tomllib.loads), schema, str(path))


def _has_kind(value: object, kind: object) -> bool:
    if get_origin(kind) is list:
        return isinstance(value, list) and all(_has_kind(item, get_args(kind)[0]) for item in value)
    return type(value) is kind or (kind is float and type(value) is int)


def validate(
    table: dict[str, Any], schema: Mapping[str, object], where: str, required: tuple[str, ...] = ()
) -> dict[str, Any]:
    """Returns `table` if each key is in `schema` and each value has the type given there."""
    for key, value in table.items():
        if key not in schema:
            hint = did_you_mean(key, schema) or f" The keys are {', '.join(schema)}."
            raise UserError(f"{where}: unknown key {key!r}.{hint}")
        if not _has_kind(value, schema[key]):
            raise UserError(f"{where}: {key} must be {_KINDS[schema[key]]}, not {reprlib.repr(value)}.")
    for key in required:
        if key not in table:
            raise UserError(f"{where}: add the key {key}, {_KINDS[schema[key]]}.")
    return table
