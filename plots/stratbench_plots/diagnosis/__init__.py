"""The diagnosis of a program: its JSON, its words, and its page."""
