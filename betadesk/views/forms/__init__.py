"""Forms built from descriptions of their inputs."""
