# VARIANT=name builds build/vela-name from objects of its own; "sanitized" adds ASan and UBSan.
VARIANT ?=
VELA := build/vela$(if $(VARIANT),-$(VARIANT))
OBJ := build/obj$(if $(VARIANT),-$(VARIANT))

# `make deps run` installs the libraries after make has read this file, so they are looked for on first use.
conda = $(shell readlink build/conda)
ifeq ($(origin CC),default)
CC = $(if $(conda),$(conda)/bin/)cc
endif
SYSTEM := $(shell uname)
ifeq ($(SYSTEM),Darwin)
# Homebrew keeps some libraries off pkg-config's path.
brew_path = PKG_CONFIG_PATH="$$PKG_CONFIG_PATH$$(printf ":$$(brew --prefix)/opt/%s/lib/pkgconfig" $(BREW_PACKAGES))"
FEATURES += -D_DARWIN_C_SOURCE -Isrc/platform/macos
endif
PKG_CONFIG ?= $(if $(conda),PKG_CONFIG_PATH= $(conda)/bin/pkgconf,$(brew_path) pkg-config)

lua_library = $(firstword $(foreach name,lua5.4 lua-5.4 lua54 lua, \
  $(shell $(PKG_CONFIG) --exists '$(name) >= 5.4' '$(name) < 5.5' && echo $(name))) lua5.4)
# conda's and Homebrew's OpenBLAS have LAPACKE inside.
lapacke_library = $(shell $(PKG_CONFIG) --exists lapacke && echo lapacke)
LIBRARIES = $(lua_library) gsl openblas $(lapacke_library) readline zlib jansson libmd cfitsio libzip
# Homebrew's openblas.pc asks for OpenMP, at times in a way that Apple's compiler rejects. vela's own code has none.
without_openmp = $(filter-out -fopenmp,$(subst -Xpreprocessor -fopenmp,,$(subst -Xclang -fopenmp,,$(1))))
ask_libraries = $(call without_openmp,$(or $(shell $(PKG_CONFIG) $(1) $(LIBRARIES)), \
  $(error A library is missing: run `make deps`)))
library_cflags = $(eval library_cflags := $(patsubst -I%,-isystem %,$(call ask_libraries,--cflags)))$(library_cflags)
# GSL gets OpenBLAS in place of its own slow BLAS.
library_flags = $(call ask_libraries,--define-variable=GSL_CBLAS_LIB=-lopenblas --libs) \
  $(if $(conda),-Xlinker -rpath -Xlinker $(conda)/lib)

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
C_LANGUAGE = -std=gnu11 -D_GNU_SOURCE -Isrc -I$(OBJ) $(library_cflags) $(FEATURES)
CODE_GENERATION := -pthread -fno-math-errno
ifeq ($(VARIANT),sanitized)
CODE_GENERATION += -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
endif

# V=1 shows whole commands.
briefly = $(if $(V),,@$(if $(findstring s,$(firstword -$(MAKEFLAGS))),,echo '  $(1)'; ))

# Not every shell expands the tilde of NAME=~/folder.
with_home = $(if $(filter ~/%,$(firstword $(1))),$(subst ~/,$(HOME)/,$(1)),$(1))

SOURCES := $(sort $(wildcard src/*/*.c))
OBJECTS := $(SOURCES:src/%.c=$(OBJ)/%.o)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all objects run test test-slow test-long bench lint lint-c lint-lua lint-types lint-scripts clean FORCE

all: $(VELA)

include $(wildcard src/*/*.mk tests/*/*.mk examples/*.mk)

objects: $(OBJECTS)

$(VELA): $(OBJECTS)
	$(call briefly,link $@)$(CC) $(CODE_GENERATION) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(library_flags) $(LDLIBS)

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

# conda-forge has no busted, so conda's Lua also looks where distributions put it. Specs find gnuplot by PATH alone.
TEST_TOOLS = $(if $(conda),PATH="$$PATH:$(conda)/bin" VELA_TOOLS= \
  LUA_PATH=';;/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua' \
  LUA_CPATH=';;/usr/lib64/lua/5.4/?.so;/usr/lib/$(shell uname -m)-linux-gnu/lua/5.4/?.so')
has_busted = $(TEST_TOOLS) $(VELA) -e 'assert(package.searchpath("busted", package.path))' 2> /dev/null
fetch_busted = (PATH="$(conda)/bin:$$PATH"; luarocks install busted && luarocks install luasocket)

# A test is quick unless its name holds #slow or #long. SPECS names the files or folders to run, and SEED gives the
# statistical tests other random numbers.
test: TIER := --exclude-tags=slow,long
test-slow: TIER := --tags=slow
test-long: TIER := --tags=long
test test-slow test-long: $(VELA)
	@$(has_busted) || { $(if $(conda),$(fetch_busted),false) && $(has_busted); } || \
	  { echo 'The specs need busted and LuaSocket: doc/install.md says how to get them.' >&2; exit 1; }
	$(WITH_DATA) $(TEST_TOOLS) $(VELA) $(if $(SEED),--seed $(SEED)) tests/run.lua $(TIER) $(SPECS)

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
	flake8 --max-line-length 120 src tests examples data
	shellcheck .ci/run $$(find src tests examples data -name '*.sh')

build/tools/bin/lua-language-server:
	micromamba create -y -q -p $(abspath build/tools) -c conda-forge lua-language-server=3.17.1

lint-types: $(filter build/%,$(LUA_LANGUAGE_SERVER))
	$(LUA_LANGUAGE_SERVER) --check=lua --checklevel=Warning --logpath=$(abspath build/luals) --metapath=$(abspath build/luals/meta)

clean:
	rm -rf build
