"""What `Vault` does, one module an operation."""
