.PHONY: demo

demo:
	@scripts/install-packages build $(DEMO_GROUPS)
	@$(MAKE) --no-print-directory -s -j4 $(PROGRAM)
	@scripts/demo $(PROGRAM) build/demo
