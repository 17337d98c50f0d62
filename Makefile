# `make help` lists the targets, and devtools/xtask carries them out.

CARGO ?= cargo
CARGO_TARGET_DIR ?= $(CURDIR)/target
PREFIX ?= /usr/local

# Paths reach the recipes through the environment, so that the shell never interprets them.
override FILE := $(value FILE)
export CARGO_TARGET_DIR FILE PREFIX DESTDIR CLANG PARTS

TASKS = "$$CARGO_TARGET_DIR/debug/xtask"
PLAIN = help test test-gpu bench bench-gpu dist lint generate

.PHONY: $(PLAIN) demo install test-full tasks
.NOTPARALLEL:

$(PLAIN): tasks
	@$(TASKS) $@

test-full: tasks
	@$(TASKS) test-full $$PARTS

demo: tasks
	@$(TASKS) demo $${FILE:+-- "$$FILE"}

install: tasks
	@$(TASKS) install --prefix "$$PREFIX" $${DESTDIR:+--destdir "$$DESTDIR"} $${CLANG:+--clang "$$CLANG"}

tasks:
	@$(CARGO) build --workspace --all-features --bin xtask
