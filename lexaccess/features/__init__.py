"""The feature families: what a (surface form, word) candidate is scored on."""
