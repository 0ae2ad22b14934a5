"""What users keep: recordings, scores, settings, training configs and runs."""
