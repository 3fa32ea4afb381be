"""Reading and writing files. Nothing else in the package touches them."""
