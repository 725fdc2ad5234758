"""Goes back to a published run, to show the sessions behind a number or make its board again."""
