"""One function for each command. It parses the arguments, calls the library and prints."""
