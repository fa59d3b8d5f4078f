# Training and evaluation. DATA is a folder of public data sets, laid out as docs/training.md shows.
DATA ?= $(XLLEXEME_DATA)
MODELS ?= out/models
TRAIN = $(BIN)/xllexeme train --config conf/small.toml --data-folder "$(DATA)"
# The other kinds are compared after this many steps on the annotated pairs alone.
RIVAL_STEPS ?= 200
RIVAL = --max-steps $(RIVAL_STEPS) --plant 0 --learning-rate 1e-3

.PHONY: has-data small benchmark-models

has-data:
	@test -d "$(DATA)" || { echo "Set XLLEXEME_DATA to the folder of public data: see docs/training.md"; exit 1; }

small: has-data install ## Retrain the packaged model, and the head that `senses` puts on it
	$(TRAIN) --out $(MODELS)/small
	cp $(MODELS)/small/*.json $(MODELS)/small/*.safetensors xllexeme/models/small/
	export XLLEXEME_DATA="$(DATA)"; $(BIN)/python -m benchmarks.senses.head && $(BIN)/python -m benchmarks.senses.thresholds

benchmark-models: has-data install ## Train each kind of model and compare them on the change benchmarks
	$(TRAIN) --out $(MODELS)/one-pass $(RIVAL)
	$(TRAIN) --out $(MODELS)/marked $(RIVAL) --kind marked
	$(TRAIN) --out $(MODELS)/cross-encoder $(RIVAL) --kind cross-encoder --train-tokens 96
	$(BIN)/python -m benchmarks.encoder.models "$(DATA)" small untuned \
		$(MODELS)/one-pass $(MODELS)/marked $(MODELS)/cross-encoder frequency count-vectors
