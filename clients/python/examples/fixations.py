"""Print each fixation as it ends, for three seconds. Start `gazed demo` first."""

from gazed_client import connect

with connect() as tracker:
    for event in tracker.events(duration_s=3):
        if event.type == "fixation" and event.end_t is not None:
            print(f"{event.duration_s:.2f} s at ({event.x:.2f}, {event.y:.2f})")
