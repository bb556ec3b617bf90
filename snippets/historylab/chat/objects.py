"""Read and copy other libraries' data, be it dicts, Pydantic models or dataclasses."""

import dataclasses
from collections.abc import Callable
from copy import copy
from typing import Any

from historylab.errors import HistoryLabError

# What a client's messages hold for the app alone. It can be anything, of any size.
NEVER_SENT = ("artifact", "response_metadata", "usage_metadata", "parsed", "parsed_arguments")
DEEPEST = 100  # Levels of nesting. Every step after `as_data` can then recurse freely.


def fields(value: Any) -> dict[str, Any]:
    """A dict as it is, or the fields that are set on a model or dataclass. Else nothing."""
    if isinstance(value, dict):
        return value
    if hasattr(type(value), "model_fields"):
        named = dict(value)
    else:
        declared = dataclasses.fields(value) if dataclasses.is_dataclass(type(value)) else ()
        named = {field.name: getattr(value, field.name) for field in declared}
    hidden = NEVER_SENT if named.keys() & {"type", "role"} else ()
    return {key: one for key, one in named.items() if one is not None and key not in hidden}


def replaced(value: Any, /, **changes: Any) -> Any:
    """A copy of the same type, with these fields changed."""
    if isinstance(value, dict):
        return {**value, **changes}
    if hasattr(value, "model_copy"):
        return value.model_copy(update=changes)
    twin = copy(value)
    for key, new in changes.items():
        object.__setattr__(twin, key, new)  # It may be frozen.
    return twin


def as_data(value: Any, depth: int = 0) -> Any:
    """A copy of the value, with every model and dataclass in it turned into a dict."""
    if depth > DEEPEST:
        raise HistoryLabError(f"it is nested more than {DEEPEST} levels deep, or holds itself.")
    depth += 1
    if isinstance(value, (list, tuple)):
        return [as_data(one, depth) for one in value]
    if isinstance(value, dict):
        return {key: one if type(one) is str else as_data(one, depth) for key, one in value.items()}
    if value is None or isinstance(value, str) or not (named := fields(value)):
        return value
    # A field that is named after a keyword ends in an underscore, as `async_` does.
    return {key.removesuffix("_"): as_data(one, depth) for key, one in named.items()}


def snapshot(value: Any) -> Any:
    """A copy that equals the value until someone edits either. It shares their texts."""
    if isinstance(value, list):
        return [snapshot(one) for one in value]
    if isinstance(value, dict):
        return {key: one if type(one) is str else snapshot(one) for key, one in value.items()}
    if isinstance(value, str) or not (named := fields(value)):
        return value
    twin = copy(value)
    for key in named.keys() - (getattr(value, "model_extra", None) or {}).keys():
        object.__setattr__(twin, key, snapshot(named[key]))
    return twin


def mapped(value: Any, change: Callable[[str], str]) -> Any:
    """The value with each text in it changed. What holds no change is the very same object."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        items = [mapped(one, change) for one in value]
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    named = fields(value).items()
    changes = {key: new for key, old in named if (new := mapped(old, change)) is not old}
    return replaced(value, **changes) if changes else value
