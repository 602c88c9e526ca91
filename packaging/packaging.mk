# Installing and packaging; included by the Makefile. docs/install.md describes each target.

PREFIX ?= /usr/local
INSTALLED = $(DESTDIR)$(PREFIX)

.PHONY: install uninstall deb image-test

install: $(BUILD)/driftrig
	install -D -m 755 $< "$(INSTALLED)/bin/driftrig"
	install -D -m 644 packaging/completion.bash "$(INSTALLED)/share/bash-completion/completions/driftrig"
	install -D -m 644 -t "$(INSTALLED)/share/doc/driftrig" LICENSE README.md
	install -D -m 644 -t "$(INSTALLED)/share/doc/driftrig/docs" docs/*.*
	install -d "$(INSTALLED)/share/man/man1"
	packaging/manual.sh $< >"$(INSTALLED)/share/man/man1/driftrig.1"
	chmod 644 "$(INSTALLED)/share/man/man1/driftrig.1"

uninstall:
	rm -f "$(INSTALLED)/bin/driftrig" "$(INSTALLED)/share/bash-completion/completions/driftrig" \
		"$(INSTALLED)/share/man/man1/driftrig.1"
	rm -rf "$(INSTALLED)/share/doc/driftrig"

deb:
	@tools/setup.sh build
	rm -rf $(BUILD)/deb
	@+$(SUBMAKE) install DESTDIR=$(BUILD)/deb/root PREFIX=/usr
	packaging/deb.sh $(BUILD)/deb $(BUILD)

image-test:
	@tools/setup.sh image
	docker/test.sh
