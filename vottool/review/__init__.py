"""What follows prediction: look at the results, correct them, export them, and draw a sample to validate them."""
