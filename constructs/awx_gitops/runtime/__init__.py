"""Programs and configuration files that run in the cluster.

The Python programs run on AWX's image, as `python -m runtime.<name>`. They import only each other and what that
image has, and read their options as JSON from the variable AWX_GITOPS_CONFIG.
"""
