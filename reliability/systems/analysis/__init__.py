"""Results for the systems whose outputs were rated."""
