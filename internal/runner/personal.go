package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"goal-lsp/agent"
	"goal-lsp/internal/check"
	"goal-lsp/internal/store"
	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

const maxNoteBytes = 4096

// Set gives the file a new personal objective. Its lines refer to raw.
func (r *Runner) Set(file workspace.File, raw string, o objectives.Objective) error {
	if err := r.admit(file, raw); err != nil {
		return err
	}
	if err := requireLines(file, raw, o.Lines); err != nil {
		return err
	}
	if err := r.store.SetPersonal(file.Abs(), o, text.Clean(raw)); err != nil {
		return err
	}
	return r.store.CloseOffers(file.Abs())
}

// Update changes the given keys of the file's personal objective, and keeps its counters.
func (r *Runner) Update(file workspace.File, raw string, changes map[string]json.RawMessage) error {
	stored, err := r.requirePersonal(file, raw)
	if err != nil {
		return err
	}
	o, err := Amend(stored.Objective, changes)
	if err != nil {
		return err
	}
	if _, chosen := changes["lines"]; chosen {
		if err := requireLines(file, raw, o.Lines); err != nil {
			return err
		}
	}
	if err := r.store.UpdatePersonal(file.Abs(), o, text.Clean(raw)); err != nil || sameCriteria(o, stored.Objective) {
		return err
	}
	return r.store.SetStatus(file.Abs(), store.Active, "")
}

// requireLines refuses a selection that the text does not have. An empty text has one line, as it does in an editor.
func requireLines(file workspace.File, raw string, selection objectives.Lines) error {
	if last := max(1, len(text.Lines(text.Clean(raw)))); selection.End > last {
		return fmt.Errorf("lines %d-%d reach past the end of %s: select within 1-%d", selection.Start, selection.End, file.Path, last)
	}
	return nil
}

// Amend replaces some keys of a personal objective. A null removes a key; a budget is replaced field by field.
func Amend(o objectives.Objective, changes map[string]json.RawMessage) (objectives.Objective, error) {
	var keys map[string]json.RawMessage
	spec, _ := json.Marshal(o)
	if err := json.Unmarshal(spec, &keys); err != nil {
		return o, err
	}
	maps.Copy(keys, changes)
	maps.DeleteFunc(keys, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	spec, _ = json.Marshal(keys)
	amended, err := objectives.Parse("", spec)
	if _, kept := keys["budget"]; kept {
		amended.Budget = amended.Budget.Or(o.Budget)
	}
	return amended, err
}

// Clear stops the file's run, and forgets its personal objective, notes and offer.
func (r *Runner) Clear(ctx context.Context, file workspace.File) error {
	if _, err := r.Stop(ctx, file); err != nil {
		return err
	}
	if err := r.store.ClearPersonal(file.Abs()); err != nil {
		return err
	}
	return r.store.CloseOffers(file.Abs())
}

// Note steers the file's run from its next iteration, and later runs until one is delivered as met.
func (r *Runner) Note(file workspace.File, note string) error {
	note = strings.TrimSpace(note)
	if note == "" || len(note) > maxNoteBytes {
		return fmt.Errorf("a note needs text, of at most %d bytes", maxNoteBytes)
	}
	if workspace.IsSecret("", note) || check.HoldsKey(note, r.secrets()) {
		return errors.New("the note looks like it holds a secret, and notes are sent to a model: leave the secret out")
	}
	return r.store.AddNote(file.Abs(), note)
}

// personal returns the file's stored objective, or nil, with its lines followed into the given text.
func (r *Runner) personal(file workspace.File, clean string) (*store.Personal, error) {
	stored, err := r.store.Personal(file.Abs())
	if stored == nil && err == nil {
		stored, err = r.followRename(file, clean)
	}
	if stored != nil {
		stored.Objective.Lines = followLines(stored.Objective.Lines, stored.Anchor, clean)
	}
	return stored, err
}

// followLines is [agent.FollowLines], with a range that still starts within the text made to end there too.
func followLines(lines objectives.Lines, earlier, later string) objectives.Lines {
	lines = agent.FollowLines(lines, earlier, later)
	lines.End = max(lines.Start, min(lines.End, len(text.Lines(later))))
	return lines
}

func (r *Runner) requirePersonal(file workspace.File, raw string) (*store.Personal, error) {
	if err := r.admit(file, raw); err != nil {
		return nil, err
	}
	stored, err := r.personal(file, text.Clean(raw))
	if stored == nil && err == nil {
		err = fmt.Errorf("%s has no personal objective: set one first", file.Path)
	}
	return stored, err
}

// followRename follows a rename that no editor reported: the objective of the one vanished file in the root that had this very text.
func (r *Runner) followRename(file workspace.File, clean string) (*store.Personal, error) {
	if strings.TrimSpace(clean) == "" {
		return nil, nil
	}
	twins, err := r.store.AnchoredTo(clean)
	var vanished []string
	for _, path := range twins {
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(path, file.Root+string(filepath.Separator)) {
			vanished = append(vanished, path)
		}
	}
	if len(vanished) != 1 || r.lockFor(vanished[0]).held() {
		return nil, err
	}
	if err := r.store.Rename(vanished[0], file.Abs(), file.Root); err != nil {
		return nil, err
	}
	return r.store.Personal(file.Abs())
}

// paused is the sequel of a run that ended short. It concerns the stored objective only if the run pursues that.
func paused(record store.Run, reason string) store.Sequel {
	if !record.PursuesStored() {
		return store.Sequel{}
	}
	return store.Sequel{Status: store.Paused, Reason: reason}
}

// sameCriteria reports whether a text that meets one objective meets the other.
func sameCriteria(a, b objectives.Objective) bool {
	criteria := func(o objectives.Objective) []byte {
		spec, _ := json.Marshal(objectives.Objective{Name: o.Name, Statement: o.Statement, Criteria: o.Criteria, MetByAny: o.MetByAny})
		return spec
	}
	return bytes.Equal(criteria(a), criteria(b))
}
