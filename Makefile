# A thin front to CMake. See docs/building.md.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON := .venv/bin/python

MAKEFLAGS += --no-print-directory

# A new build folder uses Ninja if that is installed.
configure = $(if $(CMAKE_GENERATOR),,env $$(command -v ninja >/dev/null && echo CMAKE_GENERATOR=Ninja)) \
  cmake -S . -B "$(BUILD)" --no-warn-unused-cli -DFOXHOUND_FOR=$(FOR) $(1) \
  -DFOXHOUND_EVAL_FILE:STRING="$(if $(EVALFILE),$$(realpath -m -- "$(EVALFILE)"))" $(CMAKE_FLAGS)
compile = MAKEFLAGS= cmake --build "$(BUILD)" --parallel $(JOBS)

# Compiling several files as one halves the work.
unity := -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16
# Where the program will run, which decides the GPUs that it is compiled for.
FOR :=
PROGRAMS := programs

.PHONY: all run package linux windows arm64 dist test lint format clean

# A new build folder starts without the tests, so that building needs no GoogleTest.
all:
	@$(if $(EVALFILE),test -f "$(EVALFILE)" || { echo "EVALFILE: no file $(EVALFILE)" >&2; exit 2; })
	@$(call configure,$$(test -f "$(BUILD)/CMakeCache.txt" || echo -DFOXHOUND_TESTS=OFF $(unity)))
	@$(compile) --target $(PROGRAMS)
	@$(if $(EXE),test "$(BUILD)/foxhound" -ef "$(EXE)" || cp -f "$(BUILD)/foxhound" "$(EXE)")

# Standard input and output are the engine's alone.
run:
	@tools/setup/packages.sh build </dev/null >&2
	@$(MAKE) all FOR=here PROGRAMS=foxhound </dev/null >&2
	@"$(BUILD)/foxhound" $(ARGS)

package:
	@tools/setup/packages.sh build package
	@$(MAKE) all FOR=anywhere
	@cd "$(BUILD)" && cpack

# Each is one program, in build-NAME, that needs only its system's C library.
linux windows arm64:
	@tools/setup/packages.sh build package $(filter-out linux,$@)
	@tools/setup/sources.sh "$(BUILD)-sources"
	@$(MAKE) all FOR=anywhere BUILD="$(BUILD)-$@" CMAKE_FLAGS="-DFOXHOUND_MPI=OFF -DFOXHOUND_FATBINS= \
	  -DFOXHOUND_SOURCES=$(BUILD)-sources $(if $(filter linux,$@),,--toolchain cmake/$@.cmake) $(CMAKE_FLAGS)"

# The GPU code is the same for every system, so it is compiled once.
dist: linux
	@$(MAKE) windows arm64 CMAKE_FLAGS="$(CMAKE_FLAGS) -DFOXHOUND_FATBINS=$(BUILD)-linux/gpu"
	@for system in linux windows arm64; do \
	  cpack --config "$(BUILD)-$$system/CPackConfig.cmake" -B "$(BUILD)-dist" || exit; done
	@rm -rf "$(BUILD)-dist/_CPack_Packages"

test:
	@tools/setup/packages.sh build package test
	@tools/setup/venv.sh
	@$(configure) -DFOXHOUND_TESTS=ON
	@$(compile)
	ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error
	FOXHOUND="$$(realpath "$(BUILD)/foxhound")" $(PYTHON) -m pytest --ignore tests/train --ignore tests/ports

lint format:
	@tools/setup/packages.sh build test lint
	@tools/setup/venv.sh
	@$(PYTHON) -m tools.lint --jobs $(JOBS) $(if $(filter format,$@),--format) $(FILES)

clean:
	rm -rf "$(BUILD)" $(foreach name,sources linux windows arm64 dist,"$(BUILD)-$(name)")
