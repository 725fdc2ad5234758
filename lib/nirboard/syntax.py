"""Parses code from a log with tree-sitter, whose native scanners trust their input too far."""

from typing import Final

from tree_sitter import Language, Node, Parser

_AS_ASCII: Final = bytes(byte if byte < 128 else ord("x") for byte in range(256))


class SyntaxTree:
    """A piece of code, and its syntax tree.

    The parser sees a letter for each byte that is not ASCII. A scanner may look a character up in
    a table of 256 entries, and would read far past its end. So ask `text` for a node's text.
    """

    def __init__(self, code: str, language: Language) -> None:
        self._source = code.encode(errors="replace")
        self.root = Parser(language).parse(self._source.translate(_AS_ASCII)).root_node

    def text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")
