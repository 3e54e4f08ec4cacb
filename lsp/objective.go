package lsp

import (
	"encoding/json"
	"errors"
	"fmt"

	"goal-lsp/internal/runner"
	"goal-lsp/objectives"
)

// setArguments are the keys of an objective file, beside the few that steer the command.
type setArguments struct {
	keys map[string]json.RawMessage
	run  bool
	// preset names a built-in objective, which takes a test command and a detail.
	preset, command, detail string
}

func (a *setArguments) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &a.keys); err != nil {
		return err
	}
	for key, into := range map[string]any{"uri": new(string), "run": &a.run, "preset": &a.preset, "command": &a.command, "detail": &a.detail} {
		if value, given := a.keys[key]; given {
			if err := json.Unmarshal(value, into); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			delete(a.keys, key)
		}
	}
	return nil
}

func (a setArguments) objective() (objectives.Objective, error) {
	if a.preset == "" {
		if a.command != "" || a.detail != "" {
			return objectives.Objective{}, errors.New(`"command" and "detail" go with "preset": otherwise give "criteria": [{"run": COMMAND}]`)
		}
		spec, _ := json.Marshal(a.keys)
		return objectives.Parse("", spec)
	}
	preset, found := presetNamed(a.preset)
	if !found {
		return objectives.Objective{}, fmt.Errorf("there is no preset %q: goal.status lists them", a.preset)
	}
	o, err := preset.Objective(a.command, a.detail)
	if err != nil {
		return o, err
	}
	return runner.Amend(o, a.keys)
}

func presetNamed(id string) (objectives.Preset, bool) {
	for _, preset := range objectives.Presets() {
		if preset.ID == id {
			return preset, true
		}
	}
	return objectives.Preset{}, false
}

func (s *server) set(c call, args setArguments) (any, error) {
	o, err := args.objective()
	if err != nil {
		return nil, err
	}
	// Lines would keep the run to the test itself, which is what must not change.
	if args.preset == "tests" && c.document.file.IsTest() {
		o.Lines = objectives.Lines{}
	}
	return s.changeObjective(c, args.run, func(raw string) error { return s.runner.Set(c.document.file, raw, o) })
}

func (s *server) update(c call, args setArguments) (any, error) {
	if args.preset != "" || args.command != "" || args.detail != "" {
		return nil, errors.New("a preset makes a new objective: give it to goal.set")
	}
	return s.changeObjective(c, args.run, func(raw string) error { return s.runner.Update(c.document.file, raw, args.keys) })
}

func (s *server) changeObjective(c call, run bool, save func(raw string) error) (any, error) {
	now, status, err := s.status(c.document)
	if err != nil {
		return nil, err
	}
	if run && status.Running() {
		return nil, fmt.Errorf("run %d is working on %s: stop it first", status.LastRun.Run, status.File)
	}
	if err := save(now.text); err != nil {
		return nil, err
	}
	if run {
		return s.start(c.document, runArguments{Pursue: oneOrMore{objectives.Personal}}, false)
	}
	return s.statusCommand(c, struct{}{})
}

func (s *server) clear(c call, _ struct{}) (any, error) {
	if _, err := s.endJobs(c.ctx, c.document); err != nil {
		return nil, err
	}
	return nil, s.runner.Clear(c.ctx, c.document.file)
}

func (s *server) note(c call, args struct{ Text string }) (any, error) {
	return nil, s.runner.Note(c.document.file, args.Text)
}
