"""Taking things out of a lake: a person, a session, or text that new rules catch."""
