"""Opens what an earlier release stored."""
