# For OpenBench, which runs `make -j EXE=NAME [EVALFILE=PATH]`. Everyone else can use cargo.
EXE ?= vezir
# The feature `tune` makes the search's parameters UCI options, for SPSA.
FEATURES ?=
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)
export EVALFILE

.PHONY: engine
engine:
	+cargo build --release --locked --features "$(FEATURES)" --target-dir target
	cp "target/release/vezir$(SUFFIX)" "$(EXE)$(SUFFIX)"
