"""Turns documents into one checked Stack, with every default resolved."""
