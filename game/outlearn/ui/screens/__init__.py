"""A package for each feature, and the modules that several of them share."""
