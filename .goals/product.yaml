description: While serving, stdout carries the protocol alone, and only main ends the process.
files: ["{agent,internal,lsp,objectives}/**/*.go"]
exclude: ["*_test.go", "**/testdata/**"]
criteria:
  - id: no-stdout
    forbid: '^\t*fmt\.Print(f|ln)?\('
  - id: no-exit
    forbid: '^\t*(os\.Exit|log\.Fatal(f|ln)?)\('
