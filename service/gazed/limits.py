"""How much input gazed takes. Past a limit comes a quick refusal; `docs/limits.md` lists them for users."""

MB = 1_000_000

BODY_BYTES = 64 * MB
BODY_VALUES = 500_000
FRAME_BYTES = 32 * MB
FRAME_PIXELS = 64_000_000
BATCH_SAMPLES = 1_000
PROFILE_FRAMES = 50_000
SUBSCRIBERS = 256
MARKER_CHARACTERS = 4_096
NAME_CHARACTERS = 100
MODEL_BYTES = 2_000 * MB
HISTORY_S = 12.0
OFF_SCREEN = 0.25
"""How far past the screen's edge a target may lie, in screen fractions. Further out it is a mistake of units."""
