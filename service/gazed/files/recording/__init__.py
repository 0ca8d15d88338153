"""A recording on the disk: a folder that is written as it goes, and that opens without the service."""
