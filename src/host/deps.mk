# What `make deps` installs, by each package manager's names. DEPS=apt, conda or brew overrules its choice.
DEBIAN_LIBRARIES := liblua5.4-dev libgsl-dev libopenblas-dev liblapacke-dev libreadline-dev zlib1g-dev libjansson-dev \
  libmd-dev libcfitsio-dev libzip-dev
DEBIAN_PACKAGES := build-essential pkg-config $(DEBIAN_LIBRARIES) curl ca-certificates fonts-dejavu-core \
  lua-busted lua-socket
CONDA_LIBRARIES := lua=5.4 gsl openblas readline zlib jansson libmd cfitsio libzip
CONDA_PACKAGES := c-compiler pkgconf $(CONDA_LIBRARIES) curl luarocks
BREW_PACKAGES := pkgconf lua@5.4 gsl openblas readline jansson libmd cfitsio libzip
DEVELOPER_PACKAGES := git clang clang-format clang-tidy libclang-rt-dev lua-check flake8 shellcheck \
  libopenmpi-dev openmpi-bin

# gnuplot-nox would push out a gnuplot that has windows, and conda's brings a gigabyte with it.
ifeq ($(shell command -v gnuplot),)
DEBIAN_PACKAGES += gnuplot-nox
CONDA_PACKAGES += gnuplot
BREW_PACKAGES += gnuplot
endif

# Outside the source, because an installed vela goes on using it.
VELA_CONDA ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/vela/conda

.PHONY: deps deps-develop
deps-develop: DEBIAN_PACKAGES += $(DEVELOPER_PACKAGES)
deps-develop: DEPS = apt
deps deps-develop:
	@DEPS='$(DEPS)' VELA_CONDA='$(call with_home,$(VELA_CONDA))' \
	  sh src/host/deps.sh '$(DEBIAN_PACKAGES)' '$(CONDA_PACKAGES)' '$(BREW_PACKAGES)'

# Changes only when the libraries move to or from conda. Under make -j, it waits for the packages.
$(OBJ)/libraries.choice: FORCE | $(filter deps deps-develop,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@echo '$(conda)' > $@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
$(OBJECTS): $(OBJ)/libraries.choice
$(OBJ)/host/process.o: FEATURES += $(if $(conda),-DDEFAULT_TOOLS='"$(conda)/bin"')
