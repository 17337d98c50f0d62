#!/bin/sh
# Lets rustdoc write JSON, which is unstable. If cargo saw this variable, it would rebuild many dependencies.
RUSTC_BOOTSTRAP=1 exec rustdoc "$@"
