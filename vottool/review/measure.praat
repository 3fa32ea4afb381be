# Measure the selected Sound and TextGrid. The result is a new TextGrid and a Table; the originals stay as they are.

form Measure VOT
	comment Leave these empty to find the stops in an aligner's tiers.
	sentence Window_tier
	sentence Phone_tier
	sentence Stops
	optionmenu Position: 1
		option initial
		option any
	comment The model is "default", "paper", or the full path of your own.
	sentence Model default
	sentence New_tier auto_vot
endform

include bridge.praat

sound = selected ("Sound")
grid = selected ("TextGrid")
name$ = selected$ ("TextGrid")

@newJob
selectObject: grid
Save as short text file: job$ + "/given.TextGrid"

# A WAV file keeps no start time, so a Sound that has one is given the TextGrid's time domain.
selectObject: sound
if object [sound].xmin = 0
	copy = Copy: "copy"
else
	copy = Extract part: object [grid].xmin, object [grid].xmax, "rectangular", 1, "yes"
endif
Scale peak: 0.99
Save as 32-bit WAV file: job$ + "/given.wav"
removeObject: copy

request$ = "task=measure" + newline$ + "window_tier=" + window_tier$ + newline$ + "phone_tier=" + phone_tier$
... + newline$ + "stops=" + stops$ + newline$ + "position=" + position$ + newline$ + "model=" + model$
... + newline$ + "tier=" + new_tier$
@runJob: request$
if runJob.ok
	measured = Read from file: job$ + "/given.TextGrid"
	Rename: name$ + "_vot"
	Read from file: job$ + "/result.Table"
	Rename: name$ + "_vot"
endif
@endJob
if not runJob.ok
	selectObject: sound, grid
	exitScript: runJob.message$, newline$
endif
writeInfoLine: runJob.message$
selectObject: sound, measured
