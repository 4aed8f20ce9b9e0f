# For OpenBench, which runs `make -j EXE=NAME [EVALFILE=PATH]`, and for the fastest build: it is profile-guided
# where the tools are there, unless PGO=no. Everyone else can use cargo.
EXE ?= vezir
# The feature `tune` makes the search's parameters UCI options, for SPSA.
FEATURES ?=
# WHEEL=FOLDER also makes the Python wheel, which needs maturin.
export EVALFILE PGO WHEEL

.PHONY: engine
engine:
	+sh bench/pgo.sh "$(EXE)" --features "$(FEATURES)"
