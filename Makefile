# VARIANT=name builds build/vela-name from objects of its own; "sanitized" adds ASan and UBSan.
VARIANT ?=
VELA := build/vela$(if $(VARIANT),-$(VARIANT))
OBJ := build/obj$(if $(VARIANT),-$(VARIANT))

LIBRARIES := lua5.4 gsl openblas readline zlib jansson libmd lapacke cfitsio libzip
# Expanded on first use, so that `make deps run` asks pkg-config after `deps` has installed it.
library_cflags = $(eval library_cflags := \
  $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES))))$(library_cflags)
library_flags = $(shell pkg-config --define-variable=GSL_CBLAS_LIB=-lopenblas --libs $(LIBRARIES))

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
C_LANGUAGE = -std=gnu11 -D_GNU_SOURCE -Isrc -I$(OBJ) $(library_cflags) $(FEATURES)
CODE_GENERATION := -pthread -fno-math-errno
ifeq ($(VARIANT),sanitized)
CODE_GENERATION += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

# V=1 shows whole commands.
briefly = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $(1)'; ))

SOURCES := $(sort $(wildcard src/*/*.c))
OBJECTS := $(SOURCES:src/%.c=$(OBJ)/%.o)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all run test bench deps deps-develop lint lint-c lint-lua lint-types lint-scripts clean FORCE

all: $(VELA)

PACKAGES := build-essential pkg-config liblua5.4-dev libgsl-dev libopenblas-dev libreadline-dev zlib1g-dev \
  libjansson-dev libmd-dev liblapacke-dev libcfitsio-dev libzip-dev \
  curl ca-certificates fonts-dejavu-core lua-busted lua-socket
# gnuplot-nox would push out a gnuplot that has windows.
PACKAGES += $(if $(shell command -v gnuplot),,gnuplot-nox)
DEVELOPER_PACKAGES := git clang clang-format clang-tidy libclang-rt-dev lua-check flake8 shellcheck \
  libopenmpi-dev openmpi-bin

deps-develop: PACKAGES += $(DEVELOPER_PACKAGES)
deps deps-develop:
	@if ! command -v apt-get > /dev/null; then \
	  echo 'Install what Debian calls: $(PACKAGES)'; exit 0; \
	fi; \
	missing=$$(for package in $(PACKAGES); do \
	  dpkg-query -W -f '$${Status}' $$package 2> /dev/null | grep -q 'ok installed' || echo $$package; done); \
	[ -n "$$missing" ] || exit 0; \
	echo Installing $$missing; \
	[ "$$(id -u)" = 0 ] || sudo=sudo; \
	$$sudo apt-get update -qq && \
	  $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $$missing

# Under make -j, nothing may compile before the packages are there.
$(OBJECTS): | $(filter deps deps-develop,$(MAKECMDGOALS))

include $(wildcard src/*/*.mk tests/*/*.mk examples/*.mk)

# OpenBLAS is linked even though only GSL calls it: GSL would otherwise use its own slow BLAS.
$(VELA): $(OBJECTS)
	$(call briefly,link $@)$(CC) $(CODE_GENERATION) $(CFLAGS) $(LDFLAGS) -o $@ $^ -Wl,--no-as-needed $(library_flags) $(LDLIBS)

$(OBJ)/%.o: src/%.c
	@mkdir -p $(@D)
	$(call briefly,compile $<)$(CC) $(C_LANGUAGE) $(WARNINGS) $(CODE_GENERATION) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# One line for each LUA_MODULE in the sources.
$(OBJ)/modules.inc: FORCE
	@mkdir -p $(@D)
	@sed -n 's/^LUA_\(MODULE(.*)\) {$$/\1/p' $(SOURCES) > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
$(OBJ)/host/modules.o: $(OBJ)/modules.inc

-include $(OBJECTS:.o=.d)

# The catalogue that tests and benchmarks use: VELA_DATA, else a ../shared/data beside the clone.
DATA := $(or $(VELA_DATA),$(abspath $(wildcard ../shared/data)))
WITH_DATA := VELA_OFFLINE=1 $(if $(DATA),VELA_DATA='$(DATA)')

# SPECS names the files or folders to run.
test: $(VELA)
	$(WITH_DATA) $(VELA) tests/run.lua $(SPECS)

BENCHES ?= $(sort $(wildcard tests/bench/*_bench.lua))
bench: $(VELA)
	@for script in $(BENCHES); do echo "== $$script"; $(WITH_DATA) $(VELA) --quiet $$script || exit 1; done

C_FILES ?= $(SOURCES) $(wildcard src/*/*.h src/*/*/*.h tests/*/*.c tests/*/*.h)
LUA_LANGUAGE_SERVER ?= build/tools/bin/lua-language-server
lint: lint-c lint-lua lint-types lint-scripts

lint-c: $(OBJ)/modules.inc
	clang-format --dry-run --Werror $(C_FILES)
	$(CC) $(C_LANGUAGE) $(WARNINGS) -Werror -fsyntax-only $(filter %.c,$(C_FILES))
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(C_LANGUAGE)

lint-lua:
	luacheck --quiet lua examples tests

lint-scripts:
	flake8 --max-line-length 120 tests
	shellcheck .ci/run $(wildcard tests/*/*.sh)

build/tools/bin/lua-language-server:
	micromamba create -y -q -p $(abspath build/tools) -c conda-forge lua-language-server=3.17.1

lint-types: $(filter build/%,$(LUA_LANGUAGE_SERVER))
	$(LUA_LANGUAGE_SERVER) --check=lua --checklevel=Warning --logpath=$(abspath build/luals) --metapath=$(abspath build/luals/meta)

clean:
	rm -rf build
