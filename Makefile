# make         builds build/reastudy, and installs nothing
# make demo    runs two studies that need no model, from start to report
# make test    installs what the tests need, and runs them
# The other targets are in mk/. SANITIZE=1 builds with ASan and UBSan, in build/sanitize.

BUILD := build$(if $(SANITIZE),/sanitize)
PROGRAM := $(BUILD)/reastudy
LAYERS := core harness scorer report cli
PACKAGES := sqlite3 libcjson libpcre2-8 libcurl yaml-0.1 md4c md4c-html libcrypto libmicrohttpd \
	libutf8proc

SYSTEM := $(if $(filter Darwin,$(shell uname -s)),macos,linux)
OTHER_SYSTEM := $(filter-out $(SYSTEM),linux macos)
PKG_CONFIG ?= pkg-config
ifeq ($(SYSTEM),macos)
# Homebrew keeps these out of the default search path. Before Make 4.4, $(shell) gets no export.
BREW := $(shell brew --prefix)
KEGS := $(BREW)/opt/sqlite/lib/pkgconfig:$(BREW)/opt/curl/lib/pkgconfig:$(BREW)/opt/openssl@3/lib/pkgconfig
PKG_CONFIG := PKG_CONFIG_PATH='$(PKG_CONFIG_PATH):$(KEGS)' $(PKG_CONFIG)
SYSTEM_LIBS := -liconv
endif

CFLAGS ?= $(if $(SANITIZE),-O1,-O2) -g
# Tables of fields and options leave out their trailing zeros.
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
SANITIZERS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES) 2>/dev/null))
LANGUAGE := -std=c11 -D_GNU_SOURCE -D_DARWIN_C_SOURCE -I. -include core/util/banned.h
COMPILE = $(CC) $(LANGUAGE) $(PACKAGE_CFLAGS) $(CPPFLAGS) $(WARNINGS) $(SANITIZERS) $(CFLAGS) -pthread
LIBS = $(LDFLAGS) $(shell $(PKG_CONFIG) --libs $(PACKAGES)) $(SYSTEM_LIBS) -lm

in_layers = $(sort $(foreach layer,$(LAYERS),$(wildcard $(layer)/$1 $(layer)/*/$1 $(layer)/*/*/$1)))
ALL_SOURCES := $(call in_layers,*.c)
SOURCES := $(filter-out %_$(OTHER_SYSTEM).c,$(ALL_SOURCES))
EMBEDDED := $(sort $(foreach type,sql html css js gp dat md txt yaml toml sb, \
	$(call in_layers,*.$(type)) $(wildcard figures/*.$(type) paper/*.$(type))))
OBJECTS := $(SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/embedded.o
LIBRARY := $(BUILD)/libreastudy.a

.PHONY: all clean libraries FORCE
.DELETE_ON_ERROR:

all: $(PROGRAM)

$(PROGRAM): $(BUILD)/obj/cli/main.o $(LIBRARY)
	$(COMPILE) -o $@ $^ $(LIBS)

$(LIBRARY): $(filter-out %/main.o,$(OBJECTS))
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c | libraries
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

# Changes only when a file comes or goes.
$(BUILD)/files: FORCE
	@mkdir -p $(@D)
	@echo $(SOURCES) $(EMBEDDED) | cmp -s - $@ || echo $(SOURCES) $(EMBEDDED) >$@

$(BUILD)/embedded.c: scripts/embed $(EMBEDDED) $(BUILD)/files
	scripts/embed $(EMBEDDED) >$@

$(BUILD)/embedded.o: $(BUILD)/embedded.c core/util/embed.h
	$(COMPILE) -c -o $@ $<

libraries:
	@$(PKG_CONFIG) --exists --print-errors $(PACKAGES) || \
		{ echo 'Libraries are missing; `make deps` installs them.' >&2; exit 3; }

clean:
	rm -rf build

include $(sort $(wildcard mk/*.mk))
-include $(OBJECTS:.o=.d)
