"""What is learned from the training tokens before any feature is weighted."""
