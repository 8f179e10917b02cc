"""Finished objects in, files out."""
