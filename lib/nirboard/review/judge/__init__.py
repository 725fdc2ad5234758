"""Has a language model label turns and tasks."""
