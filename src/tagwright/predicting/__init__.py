"""Running a model over files and streams, and writing its results."""
