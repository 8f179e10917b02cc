"""Finds stack files, and turns their text into documents that remember their lines."""
