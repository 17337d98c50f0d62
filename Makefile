# `make help` lists the targets, and devtools/xtask carries them out.

CARGO ?= cargo
CARGO_TARGET_DIR ?= $(CURDIR)/target
PREFIX ?= /usr/local

# Paths reach the recipes through the environment, so that the shell never interprets them.
override FILE := $(value FILE)
export CARGO_TARGET_DIR FILE PREFIX DESTDIR CLANG

TASKS = "$$CARGO_TARGET_DIR/debug/xtask"
PLAIN = help test test-full test-gpu bench bench-gpu dist lint generate

.PHONY: $(PLAIN) demo install tasks
.NOTPARALLEL:

$(PLAIN): tasks
	@$(TASKS) $@

demo: tasks
	@$(TASKS) demo $${FILE:+-- "$$FILE"}

install: tasks
	@$(TASKS) install --prefix "$$PREFIX" $${DESTDIR:+--destdir "$$DESTDIR"} $${CLANG:+--clang "$$CLANG"}

tasks:
	@$(CARGO) build --workspace --all-features --bin xtask
