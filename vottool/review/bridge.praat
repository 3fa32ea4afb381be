# Run vottool on a job: a folder that holds a request and takes the results. bridge.py is the other end.
# The user's text only ever stands in variables, so Praat never reads it as a command.

plugin$ = defaultDirectory$

procedure newJob
	job$ = plugin$ + "/job-" + string$ (randomInteger (1, 1e9))
	createDirectory: job$
endproc

# Sets .ok and .message$.
procedure runJob: .request$
	writeFile: job$ + "/request.txt", .request$
	.python$ = readFile$ (plugin$ + "/python.txt")
	if fileReadable (.python$)
		nocheck runSubprocess: .python$, "-P", "-m", "vottool.review.bridge", job$
	endif
	.ok = fileReadable (job$ + "/done.txt")
	if .ok
		.message$ = readFile$ (job$ + "/done.txt")
	elsif fileReadable (job$ + "/failed.txt")
		.message$ = readFile$ (job$ + "/failed.txt")
	else
		.message$ = "vottool did not answer from " + .python$ + ". Run ""vottool plugin"" again in a terminal."
	endif
endproc

procedure endJob
	.files = Create Strings as file list: "files", job$ + "/*"
	.count = Get number of strings
	for .index to .count
		.name$ = Get string: .index
		deleteFile: job$ + "/" + .name$
	endfor
	removeObject: .files
	deleteFile: job$
endproc
