"""Files in, one validated stack with every default resolved out. Nothing here imports cdk8s."""
