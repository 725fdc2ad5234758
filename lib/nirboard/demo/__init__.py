"""The demo: the real job, run on simulated logs in a home of its own."""
