# make install [PREFIX=/usr/local] [DESTDIR=...], make uninstall, make dist

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
VERSION = $(shell sed -n 's/^.define REASTUDY_VERSION "\(.*\)"/\1/p' cli/cli.h)
# Sandboxes cover share/reastudy, since it holds keys and sources.
DATA := $(wildcard *.yaml) targets keys controls templates
MANUALS := man:man/man1/reastudy.1 bash:bash-completion/completions/reastudy \
	zsh:zsh/site-functions/_reastudy

.PHONY: install uninstall dist

install: $(PROGRAM) uninstall
	umask 022; mkdir -p "$(ROOT)/bin" "$(ROOT)/share/reastudy" "$(ROOT)/share/doc/reastudy"
	install -m 755 $(PROGRAM) "$(ROOT)/bin/reastudy"
	cp -R $(DATA) "$(ROOT)/share/reastudy"
	cp -R README.md CHANGELOG.md NOTES.md LICENSE docs "$(ROOT)/share/doc/reastudy"
	chmod -R a+rX "$(ROOT)/share/reastudy" "$(ROOT)/share/doc/reastudy"
	set -e; umask 022; for manual in $(MANUALS); do \
		file="$(ROOT)/share/$${manual#*:}"; \
		mkdir -p "$${file%/*}"; \
		$(PROGRAM) manual "$${manual%%:*}" >"$$file"; \
	done

uninstall:
	rm -rf "$(ROOT)/bin/reastudy" "$(ROOT)/share/reastudy" "$(ROOT)/share/doc/reastudy"
	for manual in $(MANUALS); do rm -f "$(ROOT)/share/$${manual#*:}"; done

dist:
	@mkdir -p build
	git archive --prefix=reastudy-$(VERSION)/ -o build/reastudy-$(VERSION).tar.gz HEAD
