# make bench   measures the harness; bench/install-peers adds the two harnesses to compare with

.PHONY: bench

bench: $(PROGRAM) $(BUILD)/bench/marking
	@scripts/install-packages bench
	@bench/run $^

$(BUILD)/bench/%: bench/%.c $(LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE) -o $@ $< $(LIBRARY) $(LIBS)
