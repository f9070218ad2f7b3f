"""Races of Python callables. The C++ harness checks and times them."""
