# A thin front to CMake. See docs/building.md.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PYTHON := .venv/bin/python

MAKEFLAGS += --no-print-directory

# A new build folder uses Ninja if that is installed.
configure = $(if $(CMAKE_GENERATOR),,env $$(command -v ninja >/dev/null && echo CMAKE_GENERATOR=Ninja)) \
  cmake -S . -B "$(BUILD)" --no-warn-unused-cli -DFOXHOUND_FOR=$(FOR) \
  -DFOXHOUND_EVAL_FILE:STRING="$(if $(EVALFILE),$$(realpath -m -- "$(EVALFILE)"))" $(CMAKE_FLAGS)
compile = MAKEFLAGS= cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: all run package test lint format clean

# A new build folder starts without the tests, so that building needs no GoogleTest.
all:
	@$(if $(EVALFILE),test -f "$(EVALFILE)" || { echo "EVALFILE: no file $(EVALFILE)" >&2; exit 2; })
	@$(configure) $$(test -f "$(BUILD)/CMakeCache.txt" || echo -DFOXHOUND_TESTS=OFF)
	@$(compile) --target programs
	@$(if $(EXE),test "$(BUILD)/foxhound" -ef "$(EXE)" || cp -f "$(BUILD)/foxhound" "$(EXE)")

# Standard input and output are the engine's alone.
run:
	@tools/setup/packages.sh build </dev/null >&2
	@$(MAKE) all </dev/null >&2
	@"$(BUILD)/foxhound" $(ARGS)

package:
	@tools/setup/packages.sh build package
	@$(MAKE) all FOR=anywhere
	@cd "$(BUILD)" && cpack

test:
	@tools/setup/packages.sh build package test
	@tools/setup/venv.sh
	@$(configure) -DFOXHOUND_TESTS=ON
	@$(compile)
	ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error
	FOXHOUND="$$(realpath "$(BUILD)/foxhound")" $(PYTHON) -m pytest --ignore tests/train

lint format:
	@tools/setup/packages.sh build test lint
	@tools/setup/venv.sh
	@$(PYTHON) -m tools.lint --jobs $(JOBS) $(if $(filter format,$@),--format) $(FILES)

clean:
	rm -rf "$(BUILD)"
