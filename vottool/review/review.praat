# Step through a table's tokens in the editor. Each TextGrid is read afresh, and saved as soon as it has been changed.

form Review VOT table
	infile Table
	comment Leave these empty if the files are in or below the folder of the table.
	sentence Folder_of_TextGrids
	sentence Folder_of_recordings
	optionmenu Tokens: 1
		option most doubtful first
		option those without marks
		option all, in the order of the table
	natural Start_at 1
	natural At_most 200
endform

include bridge.praat

margin = 0.1

@newJob
request$ = "task=queue" + newline$ + "table=" + table$ + newline$ + "folder=" + folder_of_TextGrids$
... + newline$ + "audio_dir=" + folder_of_recordings$ + newline$ + "order=" + tokens$
... + newline$ + "first=" + string$ (start_at) + newline$ + "count=" + string$ (at_most)
@runJob: request$
if runJob.ok
	queue = Read from file: job$ + "/result.Table"
	Rename: "vottool_review"
endif
@endJob
if not runJob.ok
	exitScript: runJob.message$, newline$
endif
problems$ = runJob.message$
if problems$ <> ""
	writeInfoLine: problems$
endif

last = object [queue].nrow
row = 1
saved = 0
repeat
	@showToken
	@ask
	if button$ <> "discard"
		@saveToken
	endif
	removeObject: grid, asRead, sound
	if button$ = "back"
		row = max (1, row - 1)
	elsif button$ <> "discard" and button$ <> "finish"
		row += 1
	endif
until button$ = "finish" or row > last

writeInfoLine: "Tokens saved: ", saved, ". Get the new values with ""vottool export""."
appendInfoLine: "To go on, start at ", object [queue, min (row, last), "number"] + (row > last), "."
appendInfo: problems$
removeObject: queue

# Sets button$, and verdict$ if the button gives one. Praat has room for four buttons, and closing a window is the first.
procedure ask
	.token$ = "Token " + object$ [queue, row, "number"] + " of " + object$ [queue, last, "number"]
	... + ":  " + object$ [queue, row, "token"]
	beginPause: "Review VOT"
		comment: .token$
		comment: "In the table: " + object$ [queue, row, "value"]
		comment: object$ [queue, row, "file"]
		comment: "Move any mark that is wrong, then give your verdict."
	.clicked = endPause: "More...", "Exclude", "Correct", "Not prevoiced", 3, 1
	.verdicts$# = { "", "exclude", "correct", "not prevoiced" }
	verdict$ = .verdicts$# [.clicked]
	button$ = verdict$
	if .clicked = 1
		beginPause: "Review VOT: more"
			comment: .token$
			comment: "These give no verdict. All but Discard save your changes."
		.clicked = endPause: "Finish", "Discard", "Back", "Next", 4, 1
		.moves$# = { "finish", "discard", "back", "next" }
		button$ = .moves$# [.clicked]
	endif
endproc

procedure showToken
	if object [queue, row, "offset"] = 0
		sound = nowarn Open long sound file: object$ [queue, row, "audio"]
	else
		sound = nowarn Read from file: object$ [queue, row, "audio"]
		Shift times by: object [queue, row, "offset"]
	endif
	grid = Read from file: object$ [queue, row, "textgrid"]
	asRead = Copy: "as_read"
	.tier = object [queue, row, "tier"]
	.start = object [queue, row, "start"]
	.end = object [queue, row, "end"]
	selectObject: sound, grid
	View & Edit
	editor: grid
		for .step from 2 to .tier
			Select next tier
		endfor
		Move cursor to: (.start + .end) / 2
		Zoom: .start - margin, .end + margin
	endeditor
endproc

procedure saveToken
	if verdict$ <> "" or not objectsAreIdentical (grid, asRead)
		@newJob
		selectObject: asRead
		Save as short text file: job$ + "/before.TextGrid"
		selectObject: grid
		Save as short text file: job$ + "/after.TextGrid"
		@runJob: "task=save" + newline$ + "path=" + object$ [queue, row, "textgrid"] + newline$ + "button=" + verdict$
		... + newline$ + "tier=" + object$ [queue, row, "tier"] + newline$ + "start=" + object$ [queue, row, "from"]
		... + newline$ + "end=" + object$ [queue, row, "to"]
		@endJob
		if not runJob.ok
			writeInfoLine: "Tokens saved: ", saved, ". Token ", object [queue, row, "number"], " is not saved."
			removeObject: asRead, queue
			selectObject: grid
			exitScript: runJob.message$, newline$, "Your changes are not saved, but are still in the TextGrid object. Save it by hand.", newline$
		endif
		saved += 1
	endif
endproc
