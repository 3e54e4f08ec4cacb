package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tailscale/hujson"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/text"
)

// SignFlag is the flag that marks a command as the hook's, where the program's name does not. It has no other effect.
const SignFlag = "goal-lsp"

var (
	// ourCommand matches a command that calls the hook, by any path and with any flags.
	ourCommand = lazyregexp.New(`(?:^|[\s/\\'"])goal-lsp(?:\.exe)?['"]?\s+hook(?:\s|$)|\shook\s(?:.*\s)?--` + SignFlag + `(?:\s|$)`)
	// plainCall matches any program's call of `hook` in the form that install writes. Its group is the program.
	plainCall = lazyregexp.New(`^['"]?(.+?)['"]? hook(?: --from \S+)?$`)
)

// callsUs also knows an unmarked command that names the running program, whatever that is called.
func callsUs(command string) bool {
	if ourCommand.MatchString(command) {
		return true
	}
	call := plainCall.FindStringSubmatch(command)
	self, err := os.Executable()
	return call != nil && err == nil && filepath.Base(call[1]) == filepath.Base(self)
}

// Settings is one file of an agent's settings, which need not exist.
type Settings struct {
	Path  string
	agent Agent
	from  string
}

// read returns the file as saved, and its syntax tree. A file that is missing or blank has an empty object.
func (s Settings) read() (raw string, document *hujson.Value, err error) {
	data, err := os.ReadFile(s.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	raw = string(data)
	if err := text.Validate(raw); err != nil {
		return "", nil, err
	}
	clean := strings.TrimSuffix(text.Clean(raw), "\n")
	if strings.TrimSpace(clean) == "" {
		clean = "{}"
	}
	value, err := hujson.Parse([]byte(clean + "\n")) // A comment on the last line needs its end.
	switch {
	case err != nil:
		return "", nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	case value.Value.Kind() != '{':
		return "", nil, errors.New("it does not hold a JSON object")
	case !s.agent.comments && !value.IsStandard():
		return "", nil, fmt.Errorf("it holds a comment or a trailing comma, which %s does not read", s.agent.Title)
	}
	return raw, &value, nil
}

func isOurs(entry *hujson.Value) bool {
	for _, key := range []string{"/command", "/bash"} {
		if found := entry.Find(key); found != nil && found.Value.Kind() == '"' && callsUs(found.Value.(hujson.Literal).String()) {
			return true
		}
	}
	return false
}

// entries returns our hooks for one moment.
func (s Settings) entries(document *hujson.Value, m moment) (ours []*hujson.Value) {
	if list := document.Find("/hooks/" + s.agent.events[m]); list != nil {
		for value := range list.All() {
			if isOurs(value) {
				ours = append(ours, value)
			}
		}
	}
	return ours
}

// timeouts gives the time that each of our hooks has at one moment.
func (s Settings) timeouts(m moment) (limits []time.Duration) {
	_, document, err := s.read()
	if err != nil {
		return nil
	}
	for _, entry := range s.entries(document, m) {
		limit := s.agent.patience
		if set := entry.Find("/" + s.agent.timeoutKey); set != nil && set.Value.Kind() == '0' && set.Value.(hujson.Literal).Float() > 0 {
			limit = time.Duration(set.Value.(hujson.Literal).Float() * float64(s.agent.unit))
		}
		limits = append(limits, limit)
	}
	return limits
}

// isOn reports whether the file has the agent call the hook when it stops in that root.
func (s Settings) isOn(root string) bool {
	return len(s.timeouts(stop)) > 0 && s.TurnedOffIn(root) == ""
}

// TurnedOffIn names a file with a setting that keeps this one's hook from running in the root, or returns "".
func (s Settings) TurnedOffIn(root string) string {
	for _, off := range s.agent.switches {
		for _, file := range s.placesOf(off, root) {
			value := Settings{Path: file, agent: s.agent}.valueAt(off.pointer)
			if strings.Contains(value, off.value) {
				return file
			}
			if off.layered && (value == "true" || value == "false") {
				break
			}
		}
	}
	return ""
}

// placesOf lists, nearest first, the files in which a switch works on this one's hook.
func (s Settings) placesOf(off offSwitch, root string) (files []string) {
	if off.local != "" {
		files = append(files, filepath.Join(root, off.local))
	}
	files = append(files, s.agent.InProject(root).Path, s.Path)
	if user, err := s.agent.ForUser(); err == nil && off.layered {
		files = append(files, user.Path)
	}
	return slices.Compact(files)
}

// valueAt gives the JSON at a pointer, or "" if there is none to be read.
func (s Settings) valueAt(pointer string) string {
	if _, document, err := s.read(); err == nil {
		if set := document.Find(pointer); set != nil {
			return hujson.Value{Value: set.Value}.String()
		}
	}
	return ""
}

// hooked lists the settings files whose hook is on in the root.
func hooked(root string) (files []string) {
	for _, s := range settingsFor(root) {
		if s.isOn(root) {
			files = append(files, s.Path)
		}
	}
	return files
}
