"""`kill -9` at 50 random moments, while samples are posted, models are fitted and a recording runs.

Run: python -m benchmarks.faults
"""

import tempfile
from pathlib import Path

from crashes import crash_repeatedly

with tempfile.TemporaryDirectory() as folder:
    ledger = crash_repeatedly(Path(folder), kills=50)
print(f"All kept: {len(ledger.samples):,} samples, {len(ledger.models):,} models, {len(ledger.recordings)} recordings")
print(f"The most that a recording lost: {ledger.most_lost_s:.2f} s")
