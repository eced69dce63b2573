# make check [UNITS='doc text'] [BATS=tests/cli.bats]   runs tests, and installs nothing

ifeq ($(UNITS)$(BATS),)
UNITS := $(basename $(notdir $(wildcard tests/unit/*.c)))
BATS := $(wildcard tests/*.bats)
endif
UNIT_PROGRAMS := $(UNITS:%=$(BUILD)/unit/%)

.PHONY: deps test test-full check

deps:
	@scripts/install-packages build

test:
	@scripts/install-packages build test
	@scripts/install-test-tools
	@$(MAKE) --no-print-directory check

test-full:
	@scripts/install-packages build test full
	@scripts/install-test-tools --full
	@$(MAKE) --no-print-directory check BATS='$(wildcard tests/full/*.bats)'

check: $(PROGRAM) $(UNIT_PROGRAMS)
	@REASTUDY='$(CURDIR)/$(PROGRAM)' SANITIZE='$(SANITIZE)' scripts/run-tests $(UNIT_PROGRAMS) $(BATS)

$(BUILD)/unit/%: tests/unit/%.c $(LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE) $(shell $(PKG_CONFIG) --cflags cmocka) -MMD -MP -o $@ $< $(LIBRARY) $(LIBS) \
		$(shell $(PKG_CONFIG) --libs cmocka)

-include $(UNIT_PROGRAMS:=.d)
