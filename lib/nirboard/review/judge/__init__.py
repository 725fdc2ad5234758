"""Has a language model label turns."""
