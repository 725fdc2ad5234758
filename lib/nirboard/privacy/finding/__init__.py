"""Where in a text the rules find something to remove."""
