"""Every speed figure of docs/speed.md, with EyeTrax in the same run.

Run: python -m benchmarks [DATA] [--peer ENVIRONMENT]
"""

import compileall
from pathlib import Path

import gazed
from benchmarks import interfaces, live, tracking
from benchmarks.peers import parse_options

options = parse_options(__doc__)
compileall.compile_dir(Path(gazed.__file__).parent, quiet=1)  # As pip did for the peer.
frame_ms = tracking.report(options.data, options.peer)
live.report(options.data, options.peer, frame_ms)
interfaces.report(options.data)
