package workspace

import (
	"bufio"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// runnable returns a command that this package made, or one that does the same with what is installed, or else "".
func (p project) runnable(command string) string {
	importPath, rest := "", command
	if strings.HasPrefix(command, "PYTHONPATH=") {
		importPath, rest, _ = strings.Cut(command, " ")
	}
	program, arguments, _ := strings.Cut(rest, " ")
	if strings.Contains(program, "/") {
		program = filepath.Join(p.root, p.dir, program)
	}
	found, err := exec.LookPath(program)
	arguments, isPytest := strings.CutPrefix(arguments, "-m pytest")
	if err == nil && (!isPytest || mayHavePytest(found)) {
		return command
	}
	if !isPytest || program != "python3" {
		return ""
	}
	if _, err := exec.LookPath("pytest"); err != nil {
		return ""
	}
	if importPath == "" {
		importPath = "PYTHONPATH=." // Only `python3 -m` adds the working folder by itself.
	}
	return importPath + " pytest" + arguments
}

// mayHavePytest looks for the module where this Python would, and says yes wherever that cannot be known.
func mayHavePytest(python string) bool {
	prefix := filepath.Dir(filepath.Dir(python))
	prefixes := []string{prefix}
	if config, err := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg")); err == nil {
		if strings.Contains(string(config), "include-system-site-packages = true") {
			return true
		}
	} else if runtime.GOOS != "linux" || isLauncher(python) {
		return true
	} else {
		home, _ := os.UserHomeDir()
		prefix = filepath.Dir(filepath.Dir(canonical(python)))
		prefixes = append(prefixes, prefix, filepath.Join(prefix, "local"), filepath.Join(home, ".local"), os.Getenv("PYTHONUSERBASE"))
	}
	return anyHolds(prefixes, "lib*/py*/*-packages/pytest") || anyHolds(prefixes, "Lib/site-packages/pytest") ||
		anyHolds(filepath.SplitList(os.Getenv("PYTHONPATH")), "pytest")
}

// isLauncher reports whether the program only chooses a Python, as those of pyenv, asdf and mise do.
func isLauncher(python string) bool {
	file, err := os.Open(python)
	if err != nil {
		return true
	}
	defer file.Close()
	start, _ := bufio.NewReader(file).Peek(2)
	return string(start) == "#!" || !strings.HasPrefix(filepath.Base(canonical(python)), "py")
}

func anyHolds(folders []string, pattern string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		matches, _ := fs.Glob(os.DirFS(folder), pattern)
		return len(matches) > 0
	})
}
