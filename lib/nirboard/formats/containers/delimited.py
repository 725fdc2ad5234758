"""Records from CSV and TSV, as databases and spreadsheets save them."""

from collections.abc import Collection, Iterator

from nirboard.formats.containers.cells import NO_HEADER, find_header, read_rows, shape_fault
from nirboard.formats.containers.chunks import Chunk, Item
from nirboard.formats.native import FIELDS, field_name
from nirboard.formats.records import UNDECODABLE, whole_characters


def read(chunk: Chunk, wanted: Collection[str]) -> Iterator[Item]:
    header = find_header(chunk.path, (*FIELDS, *wanted))
    if header is None:
        yield Item.faulty(1, b"", NO_HEADER)
        return
    names = list(map(whole_characters, header.names))
    if "kind" in map(field_name, names):  # other formats' readers know their own spellings
        names = [field_name(name) or name for name in names]
    if twice := sorted(name for name in {*names} & FIELDS.keys() if names.count(name) > 1):
        yield Item.faulty(header.line, b"", f"two columns are named {twice[0]}; rename one")
        return
    for row in read_rows(chunk.path, header):
        data = row.text.strip().encode(errors="surrogateescape")
        fault = shape_fault(row, header) if whole_characters(row.text) == row.text else UNDECODABLE
        if fault:
            yield Item.faulty(row.line, data, fault)
        else:
            pairs = zip(names, row.cells, strict=False)
            yield Item(
                row.line, data, {k: v.replace("\r\n", "\n") for k, v in pairs if k and v}, {}
            )
