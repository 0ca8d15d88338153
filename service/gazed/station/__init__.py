"""One camera and the person before it, live."""
