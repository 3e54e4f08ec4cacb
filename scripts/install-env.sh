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

# Installers leave the path of Python unquoted in some programs' first lines, which a space in it then breaks.
quote_python_paths() {
  [[ $prefix == *[[:space:]]* ]] || return 0
  local program first second rest
  for program in "$prefix"/bin/*; do
    if [[ -L $program ]] || ! grep -Iqs '^#!' "$program"; then continue; fi
    { read -r first && read -r second; } <"$program" || continue
    if [[ $first == "#!$prefix/bin/python"* || $first == '#!/usr/bin/env python'* ]]; then
      rest=$(tail -n +2 "$program")
    elif [[ $second == "'''exec' $prefix/bin/python"* ]]; then
      rest=$(tail -n +4 "$program")
    else
      continue
    fi
    rm "$program" # It may be a hard link into the installer's cache.
    # The shell runs the second line, and Python reads it as a string.
    printf '%s\n' '#!/bin/sh' "'''exec' \"$prefix/bin/python\" \"\$0\" \"\$@\" #'''" "$rest" >"$program"
    chmod +x "$program"
  done
}

# An environment holds its own absolute path, so a moved checkout needs a new one too.
stamp="$prefix.installed"
wanted="$prefix $*"
if [[ -d $prefix && -f $stamp && $(<"$stamp") == "$wanted" ]]; then
  quote_python_paths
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

quote_python_paths
echo "$wanted" >"$stamp"
