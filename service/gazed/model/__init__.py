"""A fitted model: what it knows, how it is made and how wrong it is."""
