"""gazed turns a camera into an eye tracker that any program can use over a socket."""

__version__ = "0.1.0"
