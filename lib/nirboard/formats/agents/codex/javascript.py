"""Finds the tool calls in a code-mode script, by reading it. No script is ever run.

It follows what is written out in the script: constants, templates, loops over lists, and helper
functions. Anything else, such as a tool's result, is an unknown value, which is None here.
"""

import json
import re
from collections import ChainMap
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

import tree_sitter_javascript
from tree_sitter import Language, Node

from nirboard.formats.records import whole_characters
from nirboard.syntax import SyntaxTree

_JAVASCRIPT: Final = Language(tree_sitter_javascript.language())
_LONGEST: Final = 2**18  # characters, of a script or of a string that it builds
_MOST_STEPS: Final = 50_000
_MOST_CALLS: Final = 128

_MENTION: Final = re.compile(r"\btools\.(\w+)")
_ESCAPE: Final = re.compile(
    r"\\(?:u\{([0-9a-f]{1,5})\}|u([0-9a-f]{4})|x([0-9a-f]{2})|(.))", re.IGNORECASE | re.DOTALL
)
_ESCAPED: Final = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "0": "\0", "\n": ""}
_COUNTED_LOOP: Final = re.compile(r"(\w+) *< *(\w+)\.length;?")
_FUNCTIONS: Final = ("arrow_function", "function_expression", "function_declaration")

_Scope: TypeAlias = ChainMap[str, Any]


class ScriptCall(NamedTuple):
    """A call of `tools.NAME`. Its argument, or a part of it, is None where it is not known."""

    tool: str
    argument: Any


@dataclass(frozen=True)
class _Function:
    node: Node
    scope: _Scope


@dataclass(frozen=True)
class _Tool:
    name: str
    place: int


class _TooLongError(Exception):
    """Reading the script would take more than its share of time or memory."""


def calls_in(script: str) -> list[ScriptCall]:
    """List a script's tool calls in order, those of a loop once for each item."""
    try:
        return _Reading(_bounded(script)).calls()
    except (_TooLongError, RecursionError):
        return [ScriptCall(tool, None) for tool in dict.fromkeys(_MENTION.findall(script))]


class _Reading:
    def __init__(self, script: str) -> None:
        self._tree = SyntaxTree(script, _JAVASCRIPT)
        self._calls: list[ScriptCall] = []
        self._called: set[int] = set()
        self._steps = 0

    def calls(self) -> list[ScriptCall]:
        """A tool that is named where the reading never called it gets one unknown argument."""
        self._value(self._tree.root, ChainMap())
        pending = [self._tree.root]
        while pending:
            node = pending.pop()
            pending += node.named_children
            if (tool := self._tool(node)) and tool.place not in self._called:
                self._calls.append(ScriptCall(tool.name, None))
        return self._calls

    def _value(self, node: Node | None, scope: _Scope) -> Any:
        self._steps += 1
        if self._steps > _MOST_STEPS or len(self._calls) > _MOST_CALLS:
            raise _TooLongError
        if node is None:
            return None
        if node.type in _FUNCTIONS:
            return _Function(node, scope)
        return self._tool(node) or _READINGS.get(node.type, _Reading._unknown)(self, node, scope)

    def _field(self, node: Node, name: str, scope: _Scope) -> Any:
        return self._value(node.child_by_field_name(name), scope)

    def _text(self, node: Node, field: str) -> str:
        child = node.child_by_field_name(field)
        return self._tree.text(child) if child else ""

    def _tool(self, node: Node) -> _Tool | None:
        owner = node.child_by_field_name("object")
        if owner is None or owner.type != "identifier" or self._tree.text(owner) != "tools":
            return None
        name = self._text(node, "property") or self._text(node, "index").strip("'\"`")
        return _Tool(name, node.start_byte)

    def _unknown(self, node: Node, scope: _Scope) -> None:
        for part in _parts(node):
            self._value(part, scope)

    def _inner(self, node: Node, scope: _Scope) -> Any:
        return self._value(next(iter(_parts(node)), None), scope)

    def _name(self, node: Node, scope: _Scope) -> Any:
        return scope.get(self._tree.text(node))

    def _number(self, node: Node, _scope: _Scope) -> int | None:
        digits = self._tree.text(node)
        return int(digits) if digits.isdecimal() and len(digits) < 16 else None

    def _string(self, node: Node, scope: _Scope, *, raw: bool = False) -> str | None:
        pieces = []
        for part in node.named_children:
            if part.type == "template_substitution":
                pieces.append(self._inner(part, scope))
            elif part.type == "escape_sequence" and not raw:
                pieces.append(_ESCAPE.sub(_unescaped, self._tree.text(part)))
            else:
                pieces.append(self._tree.text(part))
        return _joined(pieces, "")

    def _sum(self, node: Node, scope: _Scope) -> Any:
        sides = [self._field(node, side, scope) for side in ("left", "right")]
        is_text = self._text(node, "operator") == "+" and str in map(type, sides)
        return _joined(sides, "") if is_text else None

    def _list(self, node: Node, scope: _Scope) -> list[Any]:
        items: list[Any] = []
        for part in _parts(node):
            value = self._value(part, scope)
            items += value if part.type == "spread_element" and type(value) is list else [value]
            if len(items) > _MOST_STEPS:
                raise _TooLongError
        return items

    def _object(self, node: Node, scope: _Scope) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for part in _parts(node):
            if part.type == "pair":
                members[self._text(part, "key").strip("'\"")] = self._field(part, "value", scope)
            elif part.type == "shorthand_property_identifier":
                members[self._tree.text(part)] = self._name(part, scope)
            elif type(spread := self._value(part, scope)) is dict:
                members |= spread
        return members

    def _member(self, node: Node, scope: _Scope) -> Any:
        owner = self._field(node, "object", scope)
        return _entry(owner, self._text(node, "property") or self._field(node, "index", scope))

    def _block(self, node: Node, scope: _Scope) -> None:
        scope = scope.new_child()
        for part in _parts(node):
            if part.type == "function_declaration":
                scope[self._text(part, "name")] = _Function(part, scope)
        self._unknown(node, scope)

    def _declare(self, node: Node, scope: _Scope) -> None:
        self._bind(node.child_by_field_name("name"), self._field(node, "value", scope), scope)

    def _assign(self, node: Node, scope: _Scope) -> None:
        """Forget the variable, since the assignment may stand in a branch that is not taken."""
        self._field(node, "right", scope)
        name = re.split(r"\W", self._tree.text(node).lstrip("+-"), maxsplit=1)[0]
        next((names for names in scope.maps if name in names), scope)[name] = None

    def _bind(self, pattern: Node | None, value: Any, scope: _Scope) -> None:
        if pattern is None:
            return
        if pattern.type in ("array_pattern", "formal_parameters"):
            place = 0  # counted by commas, since a pattern may skip an item
            for part in pattern.children:
                place += part.type == ","
                if part.is_named:
                    self._bind(part, _entry(value, place), scope)
        elif pattern.type == "object_pattern":
            for part in _parts(pattern):
                key = self._text(part, "key") or self._tree.text(part)
                self._bind(part.child_by_field_name("value") or part, _entry(value, key), scope)
        else:
            scope[self._text(pattern, "left") or self._tree.text(pattern)] = value

    def _for_of(self, node: Node, scope: _Scope) -> None:
        items = self._field(node, "right", scope)
        is_known = type(items) is list and items and self._text(node, "operator") == "of"
        for item in items[:] if is_known else [None]:
            self._bind(node.child_by_field_name("left"), item, inner := scope.new_child())
            self._field(node, "body", inner)

    def _for(self, node: Node, scope: _Scope) -> None:
        self._field(node, "initializer", scope := scope.new_child())
        loop = _COUNTED_LOOP.fullmatch(self._text(node, "condition"))
        if loop and scope.get(loop[1]) == 0 and type(items := scope.get(loop[2])) is list:
            for place in range(len(items)):
                self._field(node, "body", scope.new_child({loop[1]: place}))
        else:
            self._field(node, "increment", scope)
            self._field(node, "body", scope)

    def _call(self, node: Node, scope: _Scope) -> Any:
        callee, given = map(node.child_by_field_name, ("function", "arguments"))
        if callee is None or given is None:
            return None
        if given.type == "template_string":
            text = self._string(given, scope, raw=True)
            return text if self._tree.text(callee) == "String.raw" else None
        if callee.type != "member_expression" or self._tool(callee):
            return self._apply(self._value(callee, scope), self._list(given, scope))
        owner = self._field(callee, "object", scope)
        return self._method(owner, self._text(callee, "property"), self._list(given, scope))

    def _method(self, owner: Any, name: str, arguments: list[Any]) -> Any:
        match name, owner, arguments:
            case "push", list(), _:
                owner.extend(arguments)
            case "entries", None, [dict(members)]:
                return [list(entry) for entry in members.items()]
            case "values", None, [dict(members)]:
                return list(members.values())
            case "map" | "flatMap" | "forEach", list(), [function]:
                return [self._apply(function, [item, n]) for n, item in enumerate(owner[:])]
            case _:
                for function in arguments:
                    self._apply(function, [])
                return _text_from(owner, name, arguments)
        return None

    def _apply(self, function: Any, arguments: list[Any]) -> Any:
        if isinstance(function, _Tool):
            self._called.add(function.place)
            self._calls.append(ScriptCall(function.name, _entry(arguments, 0)))
        if not isinstance(function, _Function):
            return None
        node, scope = function.node, function.scope.new_child()
        self._bind(node.child_by_field_name("parameters"), arguments, scope)
        self._bind(node.child_by_field_name("parameter"), _entry(arguments, 0), scope)
        return self._field(node, "body", scope)


_READINGS: Final = {
    "program": _Reading._block,
    "statement_block": _Reading._block,
    "variable_declarator": _Reading._declare,
    "assignment_expression": _Reading._assign,
    "augmented_assignment_expression": _Reading._assign,
    "update_expression": _Reading._assign,
    "for_in_statement": _Reading._for_of,
    "for_statement": _Reading._for,
    "call_expression": _Reading._call,
    "await_expression": _Reading._inner,
    "parenthesized_expression": _Reading._inner,
    "spread_element": _Reading._inner,
    "member_expression": _Reading._member,
    "subscript_expression": _Reading._member,
    "binary_expression": _Reading._sum,
    "identifier": _Reading._name,
    "number": _Reading._number,
    "string": _Reading._string,
    "template_string": _Reading._string,
    "array": _Reading._list,
    "object": _Reading._object,
}


def _parts(node: Node) -> list[Node]:
    return [part for part in node.named_children if part.type != "comment"]


def _entry(owner: Any, key: Any) -> Any:
    if type(owner) is list and type(key) is int and key < len(owner):
        return owner[key]
    return owner.get(key) if type(owner) is dict and type(key) is str else None


def _text_from(owner: Any, method: str, arguments: list[Any]) -> str | None:
    match method, owner, arguments:
        case "join", list(), [str(separator)]:
            return _joined(owner, separator)
        case "stringify", None, [str(text)]:
            return _bounded(json.dumps(text, ensure_ascii=False))
        case "replaceAll", str(), [str(old), str(new)] if old:
            return _joined(list(owner.split(old)), new)
        case "trim", str(), []:
            return owner.strip()
    return None


def _joined(pieces: list[Any], separator: str) -> str | None:
    if not all(type(piece) in (str, int) for piece in pieces):
        return None
    texts = list(map(str, pieces))
    if sum(map(len, texts)) + len(separator) * len(texts) > _LONGEST:
        raise _TooLongError
    return whole_characters(separator.join(texts))


def _bounded(script: str) -> str:
    if len(script) > _LONGEST:
        raise _TooLongError
    return script


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[4], escape[4])
