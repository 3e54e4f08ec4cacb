// Package shadow runs commands on a candidate text without touching the working tree.
//
// A command runs in a persistent mirror of the project, with the candidate laid over it. Where
// bubblewrap works, the mirror is mounted at the project's own path and the rest of the machine is
// read-only. Elsewhere the command is only pointed at the mirror, and changes to real files are reported.
package shadow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"goal-lsp/internal/shadow/mirror"
)

const (
	defaultMaxBytes = 4 << 30
	defaultTimeout  = 2 * time.Minute
)

// Options are the user's settings for checks.
type Options struct {
	Cache    string   // goal-lsp's cache folder; mirrors live in its shadows folder
	Confine  bool     // use bubblewrap where it works
	Network  bool     // let confined commands reach the network
	Exclude  []string // doublestar globs left out of the mirror; without a slash, at any depth
	Secrets  []string // values withheld from commands and redacted from their output
	MaxBytes int64    // the largest project that is mirrored; 0 means 4 GiB
}

// Command is one shell command to run in the mirror.
type Command struct {
	Script   string        // for sh -c
	Dir      string        // relative to the root
	Env      []string      // extra NAME=value pairs
	Timeout  time.Duration // for the command alone, not the sync; 0 means two minutes
	Target   string        // the file under test, relative to the root
	ReadBack bool          // return Target's content afterwards; the command fails if it leaves none
	// Output, if set, gets all of stdout and stderr while the command runs, in the form of [Outcome.Output], whole lines at a time.
	// A line of more than about 256 KiB comes as several. The last line may lack its end.
	Output io.Writer
	// Reports are root-relative globs. Files that match are deleted from the mirror before the command runs.
	Reports []string
	// AskPytest has any pytest that the command starts write [PytestReport], with no change to what it prints.
	// There is no report if the project names its own or turns the plugin off. If pytest runs twice, the report is the last one's.
	AskPytest bool
	// FailFast has pytest and `go test` stop at their first failure, and keeps Go from vetting.
	FailFast bool
}

// Outcome is what a command did.
type Outcome struct {
	ExitCode int // 128+N after signal N; never 0 after a timeout
	TimedOut bool
	Took     time.Duration // by the command alone, not the sync
	Output   string        // the head and tail of stdout and stderr as plain UTF-8, with real paths and no secrets
	Text     string        // Target's content, with ReadBack
	Hint     string        // which setting to change, if confinement seems to have caused a failure
	Escaped  []string      // root-relative real files that changed while an unconfined command ran, by whoever's hand
	// Rewritten lists, sorted, the files that the command found in the mirror and left with other content, or removed.
	Rewritten []string
	// Drifted lists, sorted, the files that the command saw as they are today, because their held content was lost.
	Drifted []string
	// Reports lists, sorted, the root-relative files that match the command's Reports afterwards.
	Reports []string
}

// Shadow runs commands in mirrors of one root. It is safe for concurrent use.
type Shadow struct {
	root    string
	opts    Options
	mirrors *mirror.Pool
	slots   int
	// purpose and holds are those of [mirror.Config]. Only a guest's shadow has them.
	purpose string
	holds   func(rel string) bool
}

// New returns the shadow of root. It does no I/O.
func New(root string, opts Options) *Shadow {
	return &Shadow{root: root, opts: opts, mirrors: &mirror.Pool{}}
}

// WithMirrors returns the same shadow, allowed n mirrors if that is more than the four that a project usually has.
func (s *Shadow) WithMirrors(n int) *Shadow {
	wider := *s
	wider.slots = n
	return &wider
}

func (s *Shadow) mirrorConfig() (mirror.Config, error) {
	root, err := realPath(s.root)
	if err != nil {
		return mirror.Config{}, fmt.Errorf("checks need the project's folder: %w", err)
	}
	mkdirErr := os.MkdirAll(s.opts.Cache, 0o700)
	cache, err := realPath(s.opts.Cache)
	if err = cmp.Or(mkdirErr, err); err == nil && cache == root {
		err = errors.New("it is the project itself")
	}
	if err != nil {
		return mirror.Config{}, fmt.Errorf("the checks' cache folder is unusable (%w); set XDG_CACHE_HOME to a writable folder", err)
	}
	confined, _ := Confinement(s.opts)
	return mirror.Config{
		Root: root, Cache: cache, Exclude: s.opts.Exclude,
		MaxBytes: cmp.Or(s.opts.MaxBytes, defaultMaxBytes), Mounted: confined, Slots: s.slots,
		Purpose: s.purpose, Holds: s.holds,
	}, nil
}

// Prune removes the mirrors that nobody holds and that have been unused for 14 days or whose root is gone.
// [Held.Run] does so by itself once a day.
func Prune(opts Options) error { return mirror.Prune(context.Background(), opts.Cache) }

func realPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}
