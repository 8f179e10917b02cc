"""The type of each program's options, which its builder writes and the program reads.

These modules are not shipped to the cluster, so programs import them only under TYPE_CHECKING.
"""
