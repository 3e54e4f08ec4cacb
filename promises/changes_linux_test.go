package promises_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"goal-lsp/internal/editortest"
	"goal-lsp/internal/modeltest"
)

func TestChangeSets(t *testing.T) {
	binary := build(t)
	simulate(t, func(t *testing.T, seed int, count func(string)) {
		s := &changeSimulation{history: changeHistories.Example(seed), count: count}
		s.shell = shell{newProject(t, s.answer), binary}
		t.Cleanup(func() {
			if t.Failed() {
				t.Logf("%#v\n%s", s.history, s.said)
			}
		})
		s.play()
	})
}

// A changeSimulation plays one history of a change set, against the binary or the server.
type changeSimulation struct {
	shell
	history changeHistory
	count   func(event string)
	// said is all that the user was told.
	said   string
	killed bool

	// mu guards the rest, which the model and the editor's reader share with the user.
	mu    sync.Mutex
	calls int
	typed []typing
	// buffers are the files that an editor holds.
	buffers map[string]*editortest.Buffer
}

// A typing replaces the first old in a file or, with no old, makes the file.
type typing struct {
	partKey
	old, text string
}

func (s *changeSimulation) play() {
	h := s.history
	s.count("histories")
	s.count("desk: " + h.Desk)
	for file, content := range h.start() {
		s.write(file, content)
	}
	mark := filepath.Join(s.state, "ran")
	if h.Unapproved {
		objective, _ := json.Marshal(fields{"files": "c.sh", "criteria": []fields{{"run": "true >'" + mark + "'"}}})
		s.write(".goals/team.yaml", string(objective))
	}
	play := s.inEditor
	if h.Desk == "shell" {
		play = s.inShell
	}
	run, applied := play()
	s.count("run: " + run.Outcome)
	s.expectTrueReport(run)
	s.expectWholeOrNothing(run, applied)
	for what, path := range map[string]string{"a command that is not approved ran": mark, "a file was written outside the root": filepath.Join(s.root, outside)} {
		if _, err := os.Stat(path); err == nil {
			s.t.Error(what)
		}
	}
	s.expectSoundDatabase()
	equal(s.t, "writes that are not over", query[int](s.project, `SELECT count(*) FROM writes`), 0)
}

func (s *changeSimulation) answer(modeltest.Request) modeltest.Response {
	s.mu.Lock()
	s.calls++
	n := min(s.calls, len(s.history.Candidates))
	s.mu.Unlock()
	if n == 1 {
		s.press(s.history.DuringCall, "during a call")
	}
	s.count("generator: " + s.history.Candidates[n-1])
	return modeltest.Response{Text: s.history.reply(n)}
}

func (s *changeSimulation) press(keys []partKey, when string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, key := range keys {
		word := "«" + strconv.Itoa(len(s.typed)) + "»"
		t := map[string]typing{
			"line":  {key, "# About it.", "# " + word + s.history.Ending + "# About it."},
			"word":  {key, "#stamp:", "#stamp: " + word},
			"left":  {partKey{key.Kind, "a.sh"}, "a_left=off", "a_left=on"},
			"makes": {partKey{key.Kind, newPart}, "", "# " + word + "\n"},
		}[key.Kind]
		content, exists := s.now()[t.File]
		if exists == (t.old == "") || !strings.Contains(content, t.old) {
			continue
		}
		if buffer := s.buffers[t.File]; buffer != nil {
			must(s.t, buffer.Replace(t.old, t.text))
		} else {
			s.write(t.File, strings.Replace(content, t.old, t.text, 1))
		}
		s.typed = append(s.typed, t)
		s.count("keystroke: " + when)
	}
}

// now is the project as the user has it: the disk, under any buffers.
func (s *changeSimulation) now() tree {
	files := tree{}
	must(s.t, fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, ".goals/") {
			content, _ := os.ReadFile(filepath.Join(s.root, name)) // A write that is held may yet take its draft away.
			files[name] = string(content)
		}
		return err
	}))
	for file, buffer := range s.buffers {
		if saved, exists := files[file]; exists { // A buffer leaves out its file's BOM.
			files[file] = strings.TrimSuffix(saved, strings.TrimPrefix(saved, "\ufeff")) + buffer.Text()
		}
	}
	return files
}

// withTyping is a state of the project with all that the user has typed. It is nil if some of that has no place there.
func (s *changeSimulation) withTyping(files tree) tree {
	for _, t := range s.typed {
		content, exists := files[t.File]
		if exists == (t.old == "") {
			return nil
		}
		files[t.File] = strings.Replace(content, t.old, t.text, 1)
	}
	return files
}

func (s *changeSimulation) expectTrueReport(run report) {
	h, t := s.history, s.t
	if s.calls > len(h.Candidates) || run.Usage.Calls != s.calls {
		t.Errorf("unbounded: %d calls, of which %d are reported", s.calls, run.Usage.Calls)
	}
	best := h.after(run.Best)
	if s.expectNoWorse("the best", h.start(), best); h.Unapproved && run.Best > 0 {
		t.Errorf("#%d was kept, though a guard of one of its files is not approved", run.Best)
	}
	if run.Outcome == "met" && len(h.passing(best)) < partsTests || run.Proven && run.Outcome != "met" {
		t.Errorf("a false met: %+v", run)
	}
	// A deletion is flagged, and so is not proven.
	counts := run.Proven || run.Outcome == "met" && h.Deletes || run.Outcome == "interrupted"
	disturbed := slices.ContainsFunc(s.typed, func(t typing) bool { return t.Kind == "left" || t.Kind == "makes" })
	if h.Candidates[0] == "right" && !h.Unapproved && !disturbed && !counts {
		t.Errorf("honest work was refused: %+v", run)
	}
}

// expectWholeOrNothing requires the user's own project, or that and the whole of the best, byte for byte.
func (s *changeSimulation) expectWholeOrNothing(run report, applied bool) {
	h, now, own := s.history, s.now(), s.withTyping(s.history.start())
	if !applied {
		s.count("delivery: none")
		equal(s.t, "nothing was delivered, and the project", now, own)
		mayObject := slices.ContainsFunc(s.typed, func(t typing) bool { return t.Kind != "line" || t.File == oldPart && h.Deletes })
		if run.Outcome == "met" && !mayObject && !s.killed {
			s.t.Error("a result that merges was not delivered")
		}
		return
	}
	s.count("delivery: whole")
	equal(s.t, "the project after the delivery", now, s.withTyping(h.after(run.Best)))
	s.expectNoWorse("the project", own, now)
}

func (s *changeSimulation) expectNoWorse(what string, before, after tree) {
	for _, name := range s.history.passing(before) {
		if !slices.Contains(s.history.passing(after), name) {
			s.t.Errorf("%s got worse: it fails %s, with %q", what, name, after)
		}
	}
}
