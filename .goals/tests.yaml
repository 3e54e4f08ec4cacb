description: A test that is skipped or that races a clock proves nothing. Tests fail when a tool is missing, and wait on conditions.
files: "*_test.go"
# The screens' tests quote the very things that they catch.
exclude: ["internal/screen/**", "examples/**"]
criteria:
  - id: no-skip
    forbid: '^\t*[tb]\.Skip(f|Now)?\('
  - id: no-sleep
    forbid: '^\t*time\.Sleep\([^/\n]*$' # unless a comment on the line says why
