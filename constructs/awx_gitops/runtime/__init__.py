"""Programs and configuration files that run in the cluster.

The Python programs run on AWX's image, as `python -m runtime.<name>`. They import only each other and what that
image has, whose Python may be as old as 3.9. Their options come as JSON in the variable AWX_GITOPS_CONFIG, and
`options/` has the types.
"""
