"""Helping users improve their data and models: checks, suspect labels and a page of errors."""
