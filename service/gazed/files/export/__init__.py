"""What leaves a recording: CSV, BIDS and the report. Each takes constant memory, however long the recording."""
