"""What gaze and eyes do over time: blinks, fixations, smoothing and quality."""
