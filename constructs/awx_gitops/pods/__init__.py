"""The pod builder, with the mounts, security contexts and programs that components put in their pods."""
