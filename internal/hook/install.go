package hook

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tailscale/hujson"

	"goal-lsp/internal/text"
	"goal-lsp/internal/tree"
	"goal-lsp/internal/workspace"
)

// installedTimeouts are written into the settings. They leave a stop the time to run a test suite twice.
var installedTimeouts = [moments]time.Duration{start: time.Minute, prompt: time.Minute, stop: 10 * time.Minute, reload: time.Minute}

// Install adds the hook for each event that lacks it, and reports whether any did. Program is goal-lsp as a shell finds it.
func (s Settings) Install(program string) (changed bool, err error) {
	command := program + " hook"
	if s.from != "" {
		command += " --from " + s.from
	}
	if !ourCommand.MatchString(command) {
		command += " --" + SignFlag
	}
	return s.edit(func(document *hujson.Value) error {
		top := newEditor(document)
		if s.agent.header != "" && document.Find("/version") == nil {
			top.add(s.agent.header)
		}
		hooks, err := top.member("hooks", "{}")
		if err != nil {
			return err
		}
		for m, event := range s.agent.events {
			if event == "" || len(s.entries(document, moment(m))) > 0 {
				continue
			}
			list, err := hooks.member(event, "[]")
			if err != nil {
				return err
			}
			list.add(fmt.Sprintf(s.agent.entry, quoted(command), installedTimeouts[m]/s.agent.unit))
		}
		return nil
	})
}

// Uninstall removes the hook, with whatever held only that, and reports whether it was there.
func (s Settings) Uninstall() (changed bool, err error) {
	return s.edit(func(document *hujson.Value) error {
		if hooks := document.Find("/hooks"); hooks != nil && removeOurs(hooks) {
			remove(document, func(value *hujson.Value) bool { return value == hooks })
		}
		return nil
	})
}

// removeOurs takes our hooks out of a part of the settings, and reports whether nothing of the user's is left in it.
func removeOurs(value *hujson.Value) bool {
	if isOurs(value) {
		return true
	}
	if group := value.Find("/hooks"); group != nil {
		return removeOurs(group)
	}
	return remove(value, removeOurs) && isEmpty(value)
}

// edit saves what change makes of the file, in the file's own form. If that leaves nothing but a header, it removes the file.
func (s Settings) edit(change func(*hujson.Value) error) (changed bool, err error) {
	raw, document, err := s.read()
	var before string
	if err == nil {
		before = document.String()
		err = change(document)
	}
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w; mend it, and try again", s.Path, err)
	}
	if document.String() == before {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(s.Path), 0o777); err != nil {
		return false, err
	}
	from, to := tree.File{Content: raw}, tree.File{Content: text.SavedLike(raw, document.String())}
	info, err := os.Lstat(s.Path)
	target, linkErr := filepath.EvalSymlinks(s.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		target, from.Deleted = s.Path, true
	case linkErr != nil:
		return false, fmt.Errorf("%s is a broken link; mend or remove it", s.Path)
	default:
		to.Deleted = info.Mode().IsRegular() && s.holdsNothing(document)
	}
	folder, err := filepath.EvalSymlinks(filepath.Dir(target))
	if err != nil {
		return false, err
	}
	return true, workspace.File{Root: folder, Path: filepath.Base(target)}.Replace(from, to)
}

func (s Settings) holdsNothing(document *hujson.Value) bool {
	withoutSpace := func(json string) string {
		return string(slices.DeleteFunc([]byte(json), func(c byte) bool { return c <= ' ' }))
	}
	return withoutSpace(document.String()) == withoutSpace("{"+s.agent.header+"}")
}
