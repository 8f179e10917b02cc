"""Says how a stack is doing.

`gather` reads the cluster into a `Snapshot`, `judge` turns that into a `Report` with no further look at the cluster,
and `formats` prints it. `follow` repeats the first two until the stack is well.
"""
