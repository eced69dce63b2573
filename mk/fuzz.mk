# make fuzz [FUZZERS=statements] [FUZZ_SECONDS=30] [FUZZ_SEED=1]   runs tests/fuzz/*.c under libFuzzer, ASan and UBSan
#
# A fuzzer starts from tests/fuzz/NAME/ and uses tests/fuzz/NAME.dict, where those exist. What it
# learns stays in build/fuzz/corpus/, and an input that fails is left in build/fuzz/.

FUZZERS := $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS := 30
FUZZ_SEED := 0
FUZZ_CC := clang

.PHONY: fuzz run-fuzzers

fuzz:
	@command -v $(FUZZ_CC) >/dev/null || { echo 'make fuzz needs $(FUZZ_CC), with libFuzzer.' >&2; exit 3; }
	@$(MAKE) --no-print-directory run-fuzzers BUILD=build/fuzz CC=$(FUZZ_CC) SANITIZE=1 \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'

run-fuzzers: $(FUZZERS:%=$(BUILD)/fuzzers/%)
	@set -e; for name in $(FUZZERS); do \
		mkdir -p $(BUILD)/corpus/$$name; \
		echo "Fuzzing $$name for $(FUZZ_SECONDS) seconds"; \
		$(BUILD)/fuzzers/$$name -max_total_time=$(FUZZ_SECONDS) -seed=$(FUZZ_SEED) -timeout=10 -verbosity=0 \
			-print_final_stats=1 -artifact_prefix=$(BUILD)/$$name- \
			$$(test ! -f tests/fuzz/$$name.dict || echo -dict=tests/fuzz/$$name.dict) \
			$(BUILD)/corpus/$$name $$(test ! -d tests/fuzz/$$name || echo tests/fuzz/$$name); \
	done

$(BUILD)/fuzzers/%: tests/fuzz/%.c $(LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE) -fsanitize=fuzzer -o $@ $< $(LIBRARY) $(LIBS)
