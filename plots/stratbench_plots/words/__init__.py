"""Puts what `analysis` has decided into sentences, for the terminal and the report alike."""
