package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// A project is one release of a Go module, or of a package on PyPI.
type project struct {
	name, version string
	// sources is a Python project's folder of code. It is empty for a Go module, whose top package is used.
	sources string
	// longOnly means that the project gives only its long file.
	longOnly bool
}

var projects = []project{
	{"github.com/dustin/go-humanize", "v1.0.1", "", false},
	{"github.com/google/uuid", "v1.6.0", "", false},
	{"github.com/spf13/pflag", "v1.0.6", "", false},
	{"github.com/gorilla/mux", "v1.8.1", "", true},
	{"github.com/julienschmidt/httprouter", "v1.3.0", "", true},
	{"github.com/hashicorp/go-version", "v1.7.0", "", true},
	{"github.com/mitchellh/mapstructure", "v1.5.0", "", true},
	{"github.com/joho/godotenv", "v1.5.1", "", true},
	{"itsdangerous", "2.2.0", "src/itsdangerous", false},
	{"cachetools", "5.3.3", "src/cachetools", false},
	{"pathspec", "0.12.1", "pathspec", false},
	{"isodate", "0.7.2", "src/isodate", true},
	{"sqlparse", "0.5.3", "sqlparse", true},
	{"markupsafe", "3.0.2", "src/markupsafe", true},
}

func (p project) isGo() bool { return p.sources == "" }

func (p project) id() string { return path.Base(p.name) + "-" + p.version }

// tests is the command that runs the project's tests. Like the peers, it does not run `go vet`.
func (p project) tests() string {
	if p.isGo() {
		return "go test -vet=off ."
	}
	return "PYTHONPATH=" + path.Dir(p.sources) + " pytest -q tests"
}

// unpack makes a new repository of the project's source.
func (p project) unpack() (dir string, err error) {
	dir = filepath.Join(*work, "copies", p.id())
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if p.isGo() {
		err = p.unpackModule(dir)
	} else {
		err = p.unpackArchive(dir)
	}
	if err == nil {
		_, err = output(dir, "git", "init", "--quiet")
	}
	return dir, err
}

func (p project) unpackModule(dir string) error {
	answer, err := output(os.TempDir(), "go", "mod", "download", "-json", p.name+"@"+p.version)
	if err != nil {
		return err
	}
	var module struct{ Dir string }
	if err := json.Unmarshal(answer, &module); err != nil {
		return err
	}
	return os.CopyFS(dir, os.DirFS(module.Dir))
}

func (p project) unpackArchive(dir string) error {
	archive := filepath.Join(*work, p.id()+".tar.gz")
	if _, err := os.Stat(archive); err != nil {
		if _, err := output(*work, "pip", "download", "--no-deps", "--no-binary", p.name, p.name+"=="+p.version); err != nil {
			return err
		}
	}
	_, err := output(dir, "tar", "-xzf", archive, "--strip-components=1")
	return err
}

// output runs a program in a folder. It returns what the program printed even if it fails.
func output(dir, program string, args ...string) ([]byte, error) {
	var complaint strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &complaint
	printed, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, printed[max(0, len(printed)-2000):], &complaint)
	}
	return printed, err
}

func readJSON(file string, value any) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
