# Installing and packing, and what is generated from the annotations.
PREFIX ?= /usr/local
DESTINATION = $(DESTDIR)$(call with_home,$(PREFIX))
VERSION = $(shell sed -n 's/^  version = "\(.*\)",$$/\1/p' lua/vela/base/settings.lua)

.PHONY: install uninstall dist reference stubs test-install

install: $(VELA)
	sh src/host/install.sh install '$(DESTINATION)' $(VELA)

uninstall:
	sh src/host/install.sh uninstall '$(DESTINATION)'

dist:
	@mkdir -p build
	git archive --prefix=vela-$(VERSION)/ -o build/vela-$(VERSION).tar.gz HEAD

reference: $(VELA)
	$(VELA) -e 'require("vela.base.output").write("doc/reference.md", require "vela.shell.help.reference"())'

stubs: $(VELA)
	$(VELA) -e 'require("vela.base.output").write("build/stubs/vela.lua", require "vela.shell.help.stub"())'

test-install: dist
	sh tests/shell/install.sh build/vela-$(VERSION).tar.gz
