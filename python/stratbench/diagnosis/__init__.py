"""From the trace of a program to its loops, where their time goes, and what to change."""
