"""The fields of results, and the keywords of functions."""
