"""A module for each command. cli.py holds their options."""
