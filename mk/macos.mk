# make check-macos   compiles every source for arm64 macOS with zig, and links nothing

ZIG_VERSION := 0.13.0
ZIG := build/zig/ziglang/zig
# The libraries' headers are this machine's, without its libc.
MACOS_HEADERS := sqlite3.h cjson pcre2.h curl yaml.h md4c.h md4c-html.h openssl microhttpd.h \
	utf8proc.h
MACOS_OBJECTS := $(patsubst %.c,build/macos/%.o,$(filter-out %_linux.c,$(ALL_SOURCES)))

.PHONY: check-macos

check-macos: $(MACOS_OBJECTS)

$(ZIG):
	python3 -m pip install --quiet --disable-pip-version-check --target build/zig ziglang==$(ZIG_VERSION)

build/macos/include:
	@mkdir -p $@
	@for name in $(MACOS_HEADERS); do for dir in /usr/include /usr/include/$$(cc -print-multiarch); do \
		[ ! -e $$dir/$$name ] || cp -R $$dir/$$name $@; done; done

build/macos/%.o: %.c | $(ZIG) build/macos/include
	@mkdir -p $(@D)
	@ZIG_GLOBAL_CACHE_DIR=build/zig/cache $(ZIG) cc -target aarch64-macos -O0 -g0 $(LANGUAGE) \
		-isystem build/macos/include $(WARNINGS) -Werror -c -o $@ $<
