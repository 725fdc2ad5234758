from tests.formats.spans.conftest import inspect_files, read

__all__ = ["inspect_files", "read"]
