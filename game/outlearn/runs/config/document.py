"""YAML text as plain dictionaries, lists, strings and None, within limits of size and nesting.

Scalars stay text, and each setting converts its own. So `5.0e7` is a number, `010` is ten, and a lesson
may be called `no`.
"""

import re
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from outlearn.errors import UserError
from outlearn.files import read_bytes

Document: TypeAlias = dict[str, Any]

MAX_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 50_000  # counting everything that an alias repeats
_STANDARD_TAG = "tag:yaml.org,2002:"
_MANGLED_PATH = re.compile(r"[A-Za-z]:.*?[\x00-\x1f\x85\xa0\u2028\u2029]")  # "C:\new" holds a line break


def read_document(path: Path) -> Document:
    content = read_bytes(path, MAX_BYTES)
    try:
        return parse_document(_decoded(content))
    except UserError as error:
        raise UserError(f"{path}: {error}") from error


def parse_document(text: str) -> Document:
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    try:
        _check_nesting(text)
        root = yaml.compose(text, yaml.CSafeLoader)
    except yaml.YAMLError as error:
        if "nesting depth" in str(error):  # libyaml looks ahead, and may meet its own limit first
            _check_depth(MAX_DEPTH + 1)
        raise UserError(_syntax_problem(error, text)) from error
    document = _Flattener().plain(root, 0) if root else None
    if not isinstance(document, dict):
        raise UserError("This is not a training config. It should begin with `behaviors:` or `outlearn:`.")
    return document


def merged(base: Any, changes: Any) -> Any:
    """`changes` laid over `base`, key by key."""
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: merged(base.get(key), value) for key, value in changes.items()}


def without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def _decoded(content: bytes) -> str:
    try:
        return yaml.reader.Reader(content).prefix(len(content)).strip("\0\N{BYTE ORDER MARK}")
    except yaml.YAMLError as error:
        raise UserError(_syntax_problem(error, "")) from error


def _check_nesting(text: str) -> None:
    """Composing recurses, so the depth has to be known before it."""
    depth = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            depth += 1
            _check_depth(depth)
        elif isinstance(event, yaml.CollectionEndEvent):
            depth -= 1


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise UserError(f"Settings are nested past the limit of {MAX_DEPTH} levels. Flatten them.")


def _syntax_problem(error: yaml.YAMLError, text: str) -> str:
    if not (isinstance(error, yaml.MarkedYAMLError) and error.problem_mark):
        return f"This is not YAML text: {str(error).splitlines()[0]}. Save it again as plain UTF-8."
    index = error.problem_mark.line
    line = "".join(text.split("\n")[index : index + 1])
    if "quoted scalar" in str(error.context) and "\\" in line:
        return _backslash_problem(index + 1)
    remedy = "Indent with spaces, not tabs" if "\t" in line else "Check its indentation, colons and quotes"
    return f"Line {index + 1}, {line.strip()[:40]!r}, is not valid YAML: {error.problem}. {remedy}."


def _backslash_problem(line: int) -> str:
    return (
        f"Line {line} has a backslash (\\) inside double quotes, where YAML reads it as the start of an "
        "escape. Put a Windows path in single quotes, or write it with / instead."
    )


class _Flattener:
    def __init__(self) -> None:
        self._values = 0

    def plain(self, node: yaml.Node, depth: int) -> Any:
        self._values += 1
        _check_depth(depth)
        if self._values > MAX_VALUES:
            raise UserError(
                f"It expands past the limit of {MAX_VALUES:,} values. Use fewer aliases or lessons."
            )
        if not node.tag.startswith(_STANDARD_TAG) or "python/" in node.tag:
            raise UserError(f"Line {_line(node)} has the tag {node.tag!r}. Use plain values only.")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, depth + 1) for item in node.value]
        if isinstance(node, yaml.ScalarNode) and node.style == '"' and _MANGLED_PATH.match(node.value):
            raise UserError(_backslash_problem(_line(node)))
        return None if node.tag == _STANDARD_TAG + "null" else node.value

    def _mapping(self, node: yaml.MappingNode, depth: int) -> Document:
        inherited: Document = {}
        own: Document = {}
        for key_node, value_node in node.value:
            key, value = self.plain(key_node, depth), self.plain(value_node, depth)
            if not isinstance(key, str):
                raise UserError(f"Line {_line(key_node)} has a key that is not a name. Write `name: value`.")
            if key in own:
                raise UserError(f"Line {_line(key_node)} sets {key!r} a second time. Keep one of the two.")
            if key != "<<":
                own[key] = value
                continue
            for source in reversed(value if isinstance(value, list) else [value]):
                if not isinstance(source, dict):
                    raise UserError(f"Line {_line(key_node)} merges a single value. Point `<<` at a section.")
                inherited |= source
        return inherited | own


def _line(node: yaml.Node) -> int:
    return node.start_mark.line + 1
