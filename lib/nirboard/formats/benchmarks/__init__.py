"""The results of benchmarks as they are published: one session for each trial, with its verdict."""

from nirboard.formats.benchmarks import harbor, inspect_ai, tau2, trials
from nirboard.formats.reader import Reader

READERS: tuple[Reader, ...] = (trials.READER, harbor.READER, tau2.READER, inspect_ai.READER)
