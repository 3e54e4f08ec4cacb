package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"goal-lsp/internal/modeltest"
	"goal-lsp/internal/shadow"
)

// A lab is the scratch folder and the environment that every contender runs in. It takes nothing from the user's
// but PATH, so no contender sees their keys or settings.
type lab struct {
	dir, binary, peers, python string
	env                        []string
	// fence is the contenders' proxy for all but the scripted model. It refuses every request, and notes it.
	fence *httptest.Server

	mu     sync.Mutex
	strays []string
}

func newLab() (*lab, error) {
	l := &lab{}
	var err error
	if l.binary, err = filepath.Abs(*binary); err != nil {
		return nil, err
	}
	if l.peers, err = filepath.Abs(*peers); err != nil {
		return nil, err
	}
	if _, err := os.Stat(l.binary); err != nil {
		return nil, fmt.Errorf("%w: run `make build`, or give -binary", err)
	}
	// A version manager's shim can take longer than the tests that it starts.
	python, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		return nil, fmt.Errorf("the tasks need python3: %w", err)
	}
	l.python = strings.TrimSpace(string(python))
	if l.dir, err = os.MkdirTemp("", "goal-cost"); err != nil {
		return nil, err
	}
	l.fence = httptest.NewServer(http.HandlerFunc(l.refuse))
	l.env = []string{
		"PATH=" + filepath.Dir(l.python) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + l.path("home"), "LANG=C.UTF-8", "GOPROXY=off", "GOTOOLCHAIN=local",
		"HTTP_PROXY=" + l.fence.URL, "HTTPS_PROXY=" + l.fence.URL, "NO_PROXY=127.0.0.1",
	}
	if err := cmp.Or(os.Mkdir(l.path("home"), 0o700), l.run(l.dir, "go", "telemetry", "off")); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lab) close() {
	l.fence.Close()
	_ = os.RemoveAll(l.dir)
}

func (l *lab) refuse(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.strays = append(l.strays, r.Host)
	w.WriteHeader(http.StatusForbidden)
}

// strayRequests reports the hosts that contenders have asked for since the last call.
func (l *lab) strayRequests() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	hosts := slices.Compact(slices.Sorted(slices.Values(l.strays)))
	if l.strays = nil; len(hosts) > 0 {
		return fmt.Errorf("a contender tried to reach %s, which would count against its time: turn that off", strings.Join(hosts, ", "))
	}
	return nil
}

func (l *lab) path(parts ...string) string { return filepath.Join(l.dir, filepath.Join(parts...)) }

// peer returns the path of a peer's program.
func (l *lab) peer(path string) string { return filepath.Join(l.peers, path) }

func (l *lab) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, slices.Clone(l.env)
	return cmd
}

func (l *lab) run(dir, program string, args ...string) error {
	if output, err := l.command(dir, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// goal returns a goal-lsp command that talks to the model.
func (l *lab) goal(dir string, model *modeltest.Server, args ...string) *exec.Cmd {
	cmd := l.command(dir, l.binary, args...)
	cmd.Env = append(cmd.Env, "OPENAI_BASE_URL="+model.URL, "GOAL_MODEL="+modeltest.Model)
	return cmd
}

// finish runs a command to its end. An exit code other than 0 is no error.
func finish(cmd *exec.Cmd) (output string, code int, err error) {
	raw, err := cmd.CombinedOutput()
	if errors.As(err, new(*exec.ExitError)) {
		err = nil
	}
	return string(raw), cmd.ProcessState.ExitCode(), err
}

// finishWithPeak is finish, with the resident peak of the command's largest process.
// GNU time stands between, since a child that Go starts inherits its parent's peak.
func (l *lab) finishWithPeak(cmd *exec.Cmd) (output string, code int, peak kibibytes, err error) {
	peakFile := cmd.Dir + ".peak"
	timed := l.command(cmd.Dir, "time", append([]string{"--quiet", "--format=%M", "--output=" + peakFile}, cmd.Args...)...)
	timed.Env = cmd.Env
	output, code, err = finish(timed)
	written, readErr := os.ReadFile(peakFile)
	kib, parseErr := strconv.Atoi(strings.TrimSpace(string(written)))
	return output, code, kibibytes(kib), cmp.Or(err, readErr, parseErr)
}

var processorName = regexp.MustCompile(`model name\s*: (.*)`)

func (l *lab) machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if match := processorName.FindSubmatch(info); match != nil {
		processor = string(match[1])
	}
	checks := "confined by bubblewrap"
	if confined, _ := shadow.Confinement(shadow.Options{Confine: true}); !confined {
		checks = "not confined"
	}
	return fmt.Sprintf("%d cores (%s), checks %s", runtime.NumCPU(), processor, checks)
}

// load is the system's load average over the last minute.
func load() string {
	averages, _ := os.ReadFile("/proc/loadavg")
	first, _, _ := strings.Cut(string(averages), " ")
	return cmp.Or(first, "unknown")
}
