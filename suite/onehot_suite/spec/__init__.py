"""What people write: cases, contracts, deviations and manifests, and the words of a verdict."""
