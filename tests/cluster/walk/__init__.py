"""A seeded random walk over what people do to a stack.

`steps.py` chooses the steps, `model.py` knows what the data should be, and `walker.py` takes the steps on a cluster.
"""
