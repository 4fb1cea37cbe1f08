#!/bin/sh
# Builds the Rust library into the folder src, from which Makevars runs this.
#
# TIEFLOW_PROFILE is Cargo's profile, and TIEFLOW_FEATURES has more features of the crate. Cargo's
# own variables apply too, such as CARGO_BUILD_JOBS and CARGO_TARGET_DIR.
set -eu

PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
if ! command -v cargo >/dev/null; then
    echo "tieflow needs Rust 1.95 or later; see https://rustup.rs" >&2
    exit 1
fi

# A source package has the workspace in it. In a checkout, the package is in the workspace.
workspace=rust
[ -d rust ] || workspace=../../../..
if [ ! -f "$workspace/crates/tieflow-r/Cargo.toml" ]; then
    echo "the Rust sources are missing; write the package with: cargo xtask r-package" >&2
    exit 1
fi

profile=${TIEFLOW_PROFILE:-release}
folder=$profile
[ "$profile" != dev ] || folder=debug
target=${CARGO_TARGET_DIR:-$workspace/target}

# savvy includes R's headers, which may need the C compiler that R was built with.
if ! echo '#include <Rinternals.h>' | ${CC:-cc} -I"$R_INCLUDE_DIR" -fsyntax-only -x c - 2>/dev/null; then
    export CC="$R_CC"
fi

rustc --version
# The flags of R's make mean nothing to Cargo.
unset MAKEFLAGS MFLAGS
cargo build --manifest-path "$workspace/Cargo.toml" --package tieflow-r --profile "$profile" \
    --features "r ${TIEFLOW_FEATURES:-}" --target-dir "$target"
cp "$target/${CARGO_BUILD_TARGET:-.}/$folder/libtieflow_r.a" .
rm -rf rust/target
