# Praat runs this when it starts.
Add action command: "Sound", 1, "TextGrid", 1, "", 0, "Measure VOT...", "", 0, "measure.praat"
Add menu command: "Objects", "Open", "Review VOT table...", "", 0, "review.praat"
