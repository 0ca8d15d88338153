"""A real pylsl inlet on one station's two streams."""

import pylsl


class Listener:
    def __init__(self, name):
        self.inlets = {}
        for kind, stream in (("gaze", name), ("markers", f"{name}-markers")):
            (found,) = pylsl.resolve_byprop("name", stream, timeout=30)
            self.inlets[kind] = pylsl.StreamInlet(found)
            self.inlets[kind].open_stream(timeout=30)
        self.info = self.inlets["gaze"].info(timeout=30)
        self._correction_s = self.inlets["gaze"].time_correction(timeout=30)

    def take(self, kind, until):
        """Rows up to the first for which `until` holds. `t` is on this machine's LSL clock."""
        inlet, rows = self.inlets[kind], []
        labels = self.info.get_channel_labels() if kind == "gaze" else ["text"]
        while not rows or not until(rows[-1]):
            values, stamp = inlet.pull_sample(timeout=30)
            rows.append(dict(zip(labels, values, strict=True), t=stamp + self._correction_s))
        return rows
