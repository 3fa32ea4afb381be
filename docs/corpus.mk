# Measure a corpus, and later only what has changed. See makefile.md.
CORPUS  ?= corpus
OUT     ?= measured
AUDIO   ?= .wav
MODEL   ?= default
TOKENS  ?=
OPTIONS ?=
VOTTOOL ?= vottool

GRIDS  := $(sort $(shell find $(CORPUS)/ -name '*.TextGrid' ! -path '$(CORPUS)/.*' ! -name '.*'))
COPIES := $(GRIDS:$(CORPUS)/%=$(OUT)/%)
WORK   := $(OUT)/.make
TABLES := $(GRIDS:$(CORPUS)/%.TextGrid=$(WORK)/%.csv)
# Given with each file, this empty folder keeps `file` and `speaker` relative to the whole corpus.
ANCHOR := $(CORPUS)/.vottool

ifneq ($(filter $(abspath $(CORPUS))/%,$(abspath $(OUT))/.),)
$(error OUT must lie outside CORPUS)
endif
ifeq ($(GRIDS),)
$(error $(CORPUS) holds no TextGrid. Set CORPUS)
endif
ifneq ($(shell find $(CORPUS)/ -name '*.TextGrid' -path '*[][ :;=%$$\#*?()&"'"'"'`]*' | head -n 1),)
$(error make cannot handle spaces or punctuation in the names under $(CORPUS). Rename them, or run vottool itself)
endif
STALE := $(filter-out $(COPIES),$(shell find $(OUT)/ -name '*.TextGrid' 2>/dev/null))
ifneq ($(STALE),)
$(error these are no longer in $(CORPUS), so move them out of $(OUT): $(STALE))
endif

.PHONY: all always
all: auto.html final.csv

auto.html: auto.csv
	$(VOTTOOL) report $< $(OUT) --audio-dir $(CORPUS) -o $@

auto.csv: $(TABLES) $(WORK)/tables
	tr ' ' '\n' < $(WORK)/tables | while read -r table; do cat "$$table"; done \
	    | awk 'NR == 1 { header = $$0; print } $$0 != header' > $(WORK)/auto
	mv $(WORK)/auto $@

final.csv: $(TABLES) $(wildcard $(COPIES)) $(WORK)/tables
	$(VOTTOOL) export $(OUT) --audio-dir $(CORPUS) --csv $(WORK)/final
	mv $(WORK)/final $@

# With --update, a token that somebody has touched in the copy is kept.
$(WORK)/%.csv: $(CORPUS)/%.TextGrid $(CORPUS)/%$(AUDIO) $(WORK)/settings $(wildcard $(MODEL))
	@mkdir -p $(@D) $(ANCHOR)
	$(VOTTOOL) predict $< $(ANCHOR) --out-dir $(OUT) --csv $@.new --model $(MODEL) $(TOKENS) $(OPTIONS) --update --quiet
	@mv $@.new $@

# A copy that has been removed is made again.
$(patsubst $(OUT)/%.TextGrid,$(WORK)/%.csv,$(filter-out $(wildcard $(COPIES)),$(COPIES))): always

# These two files change only when their text does.
$(WORK)/settings: export TEXT = $(MODEL) $(TOKENS) $(OPTIONS)
$(WORK)/settings: always
	@mkdir -p $(@D); { $(VOTTOOL) --version; printenv TEXT; } > $@.new; cmp -s $@.new $@ || cp $@.new $@

$(WORK)/tables: always | $(WORK)/settings
	@$(file > $@.new,$(TABLES)) cmp -s $@.new $@ || cp $@.new $@
