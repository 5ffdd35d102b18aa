"""One folder for each task, behind the interface in `task.py`."""
