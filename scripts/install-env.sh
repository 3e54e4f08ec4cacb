#!/usr/bin/env bash
# Usage: install-env.sh DIR PACKAGE...
# Makes DIR an environment of these conda-forge packages, with their programs in DIR/bin.
# Does nothing when DIR already holds this list, and starts afresh when the list has changed.
set -euo pipefail

if (($# < 2)); then
  echo "usage: $0 DIR PACKAGE..." >&2
  exit 2
fi

mkdir -p "$(dirname "$1")"
prefix="$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"
shift

# An environment holds its own absolute path, so a moved checkout needs a new one too.
stamp="$prefix.installed"
wanted="$prefix $*"
if [[ -d $prefix && -f $stamp && $(<"$stamp") == "$wanted" ]]; then
  exit 0
fi

has() { command -v "$1" >/dev/null; }

create_with() {
  local installer=$1
  shift
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

echo "Installing $* from conda-forge into $prefix"
rm -rf "$prefix" "$prefix.pixi" "$stamp"

if has micromamba; then
  create_with micromamba "$@"
elif has pixi; then
  pixi init --channel conda-forge "$prefix.pixi"
  pixi add --manifest-path "$prefix.pixi/pixi.toml" "$@"
  ln -s "$prefix.pixi/.pixi/envs/default" "$prefix"
elif has conda; then
  create_with conda "$@"
elif has brew; then
  # Homebrew cannot pin a version or install into a folder, so it only supplies the installer.
  brew install micromamba
  create_with micromamba "$@"
else
  echo "no installer found: put one of micromamba, pixi, conda or brew on PATH and try again" >&2
  exit 1
fi

echo "$wanted" >"$stamp"
