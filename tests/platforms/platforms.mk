# Libraries that the specs preload, to stand in for other machines.
ifeq ($(SYSTEM),Linux)
test test-slow: $(patsubst tests/platforms/%.c,build/mocks/%.so,$(wildcard tests/platforms/*.c))
endif
build/mocks/%.so: tests/platforms/%.c | $(OBJ)/libraries.choice
	@mkdir -p $(@D)
	$(call briefly,compile $<)$(CC) -D_GNU_SOURCE $(WARNINGS) -shared -fPIC -o $@ $< -ldl

.PHONY: test-conda compile-macos test-aarch64

test-conda: dist
	$(WITH_DATA) sh tests/platforms/conda.sh build/vela-$(VERSION).tar.gz $(or $(SPECS),tests/platforms)

# zig has macOS's own headers. The libraries' are conda-forge's for Linux, which hold nothing of the C library.
MACOS := $(abspath build/macos)
$(MACOS)/ready: src/host/deps.mk
	rm -rf $(MACOS)
	micromamba create -y -q -p $(MACOS)/zig -c conda-forge zig=0.13
	micromamba create -y -q -p $(MACOS)/libraries -c conda-forge $(CONDA_LIBRARIES)
	sed -i '/define OPENBLAS_OS_LINUX/d' $(MACOS)/libraries/include/openblas_config.h
	touch $@

compile-macos: $(MACOS)/ready
	ZIG_GLOBAL_CACHE_DIR=$(MACOS)/cache ZIG_LOCAL_CACHE_DIR=$(MACOS)/cache $(MAKE) objects VARIANT=macos SYSTEM=Darwin \
	  CC='$(MACOS)/zig/bin/zig cc -target aarch64-macos' CFLAGS='-O2 -Werror' \
	  library_cflags="-isystem $(MACOS)/libraries/include -DVELA_MPI $$($(MPICC) --showme:compile)"

# Debian's arm64 libraries are unpacked here, and not installed. apt keeps their lists here too.
ARM := $(abspath build/aarch64)
ARM_APT := apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State=$(ARM)/apt \
  -o Dir::State::status=/dev/null -o Dir::Cache=$(ARM)/apt
ARM_LIBRARIES := $(ARM)/usr/lib/aarch64-linux-gnu
$(ARM)/ready: src/host/deps.mk
	rm -rf $(ARM)
	DEPS=apt sh src/host/deps.sh 'qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross' '' ''
	mkdir -p $(ARM)/apt/lists/partial $(ARM)/apt/archives/partial
	$(ARM_APT) update
	$(ARM_APT) install -y --download-only --no-install-recommends $(DEBIAN_LIBRARIES) lua-filesystem lua-system lua-term
	for package in $(ARM)/apt/archives/*.deb; do dpkg-deb -x $$package $(ARM); done
	cp -a $(ARM_LIBRARIES)/openblas-pthread/* $(ARM_LIBRARIES)
	for link in $$(find $(ARM_LIBRARIES) -lname '/*'); do ln -sfn $(ARM)$$(readlink $$link) $$link; done
	cp -a $(ARM)/usr/include/aarch64-linux-gnu/openblas-pthread/* $(ARM)/usr/include
	touch $@

# Whole analyses are left out, since each takes many minutes under qemu.
NUMERICAL_SPECS := tests/model tests/cosmology tests/sn/population tests/sn/dust \
  $(patsubst %,tests/%_spec.lua,fit/diagnostics fit/distributions fit/fit fit/optimize fit/run checking/psis \
    checking/loo checking/reweight sn/ladder/linalg sn/ladder/likelihood)
test-aarch64: $(ARM)/ready
	$(MAKE) VARIANT=aarch64 CC='aarch64-linux-gnu-gcc --sysroot=$(ARM)' CFLAGS='-O2 -Werror' \
	  PKG_CONFIG='PKG_CONFIG_SYSROOT_DIR=$(ARM) PKG_CONFIG_LIBDIR=$(ARM_LIBRARIES)/pkgconfig pkg-config'
	$(WITH_DATA) tests/platforms/qemu.sh tests/platforms/emulated.lua $(or $(SPECS),$(NUMERICAL_SPECS))
