#!/usr/bin/env bash
# Usage: install-chromium.sh
# Installs Debian's Chromium, in which the tests drive VS Code. Does nothing when chromium is on PATH.
set -euo pipefail

has() { command -v "$1" >/dev/null; }

fail() {
  echo "$1: put chromium on PATH and try again" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

has chromium && exit 0
has apt-get || fail "cannot install Chromium without apt-get"
((EUID == 0)) || has sudo || fail "cannot install Chromium without root or sudo"

echo "Installing Chromium with apt-get"
as_root apt-get update --quiet || fail "apt-get update failed"
as_root env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends chromium ||
  fail "apt-get could not install Chromium"
