"""Builds studies and users' files that CMake has not built already."""
