"""The record store: a system that keeps its objects in the home itself."""
