"""Containers turn a file's syntax into rows. They do not know what the rows mean."""
