"""Features that compute values."""
