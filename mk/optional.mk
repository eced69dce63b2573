# Tests that download gigabytes, so CI leaves them out. They need micromamba.
#   make test-angr    Claude Code gets decompiled code from angr, through examples/angr
#   make test-llama   the api agent talks to llama-server; LLAMA_MODEL=FILE.gguf uses your own model

.PHONY: test-angr test-llama

test-angr:
	@scripts/install-packages build test
	@scripts/install-test-tools
	@scripts/install-optional-tools python
	@$(MAKE) --no-print-directory check BATS=tests/optional/angr.bats

test-llama:
	@scripts/install-packages build test
	@scripts/install-optional-tools llama $(if $(LLAMA_MODEL),,model)
	@$(MAKE) --no-print-directory check BATS=tests/optional/llama.bats
