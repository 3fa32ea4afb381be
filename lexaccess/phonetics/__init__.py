"""What phones are: how they are written, described, articulated and numbered."""
