"""Starting Spark or connecting to it, and what any code that runs on it needs."""

import sys

# When Spark Connect is imported, it takes a main module with no file (`python -c`, a script on
# standard input) for one of its own doctests, and exits the process with code 0.
vars(sys.modules["__main__"]).setdefault("__file__", None)
