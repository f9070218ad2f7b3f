"""Takes result files in, and gives verdicts, words, figures and reports. It runs nothing."""
