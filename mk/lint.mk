# make lint [FILES='...']     checks layout, C, shell and the direction of includes
# make format [FILES='...']   mends the layout

FILES = $(shell git ls-files --cached --others --exclude-standard)
LINT_C = $(filter %.c %.h,$(wildcard $(FILES)))
# Targets are puzzles, odd on purpose, and are compiled by their own recipes.
LINT_TIDY = $(filter-out targets/% examples/% %_$(OTHER_SYSTEM).c,$(filter %.c,$(LINT_C)))
LINT_SHELL = $(shell grep -lsE '^(.!.*\b(sh|bash|bats)|. shellcheck shell=.*)$$' /dev/null \
	$(filter-out %.c %.md %.yaml,$(FILES)))

# The analyser's default budget for a function triples the time that lint takes.
TIDY_FLAGS := -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=40000

.PHONY: lint format

lint:
	$(if $(LINT_C),@clang-format --dry-run -Werror $(LINT_C))
	$(if $(LINT_SHELL),@shellcheck -x $(LINT_SHELL))
	@scripts/check-includes
	$(if $(LINT_TIDY),@printf '%s\n' $(LINT_TIDY) | xargs -P 2 -I FILE \
		clang-tidy --quiet FILE -- $(LANGUAGE) $(PACKAGE_CFLAGS) $(WARNINGS) $(TIDY_FLAGS))

format:
	@clang-format -i $(LINT_C)
