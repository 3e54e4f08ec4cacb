description: A shell script stops at its first error. One that is only sourced leaves that to its caller.
files: ["scripts/*.sh", ".ci/run"]
criteria:
  - id: errexit
    match: '^set -\w*e|\A# shellcheck shell='
