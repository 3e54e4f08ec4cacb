package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"goal-lsp/internal/text"
	"goal-lsp/internal/workspace"
	"goal-lsp/objectives"
)

// scope returns --edit as globs that start at the file's root, and --allow.
func (o *objectiveFlags) scope(file workspace.File) (edit, allow []string, err error) {
	for _, given := range o.edit {
		if isBlank(given) {
			return nil, nil, usageError(o.cmd, "--edit is empty")
		}
		glob, err := editGlob(file.Root, given)
		if err != nil {
			return nil, nil, err
		}
		if err := o.vet("edit", glob); err != nil {
			return nil, nil, err
		}
		edit = append(edit, glob)
	}
	for _, name := range o.allow {
		if err := o.vet("allow", name); err != nil {
			return nil, nil, err
		}
	}
	return edit, o.allow, nil
}

// vet holds a flag's value to the rules for the objective key of the same name.
func (o *objectiveFlags) vet(key, value string) error {
	spec, _ := json.Marshal(map[string]any{"objective": "any", key: []string{value}}) // Strings always encode.
	_, err := objectives.Parse("", spec)
	if mistakes, ok := errors.AsType[objectives.Mistakes](err); ok {
		return fmt.Errorf("--%s: %s", key, mistakes[0].Message)
	}
	return err
}

// editGlob rewrites a path or glob that starts at the working folder as a glob that starts at the root.
// A name such as [id].ts is no pattern if it is that of a file, or of a folder on the way to the pattern.
func editGlob(root, given string) (string, error) {
	entry, inside := fromRoot(root, given)
	if !inside {
		return "", fmt.Errorf("--edit %s is outside %s, and a run changes nothing there", given, root)
	}
	if entry == "." {
		return "**", nil
	}
	existing := entry
	for ; existing != "."; existing = path.Dir(existing) {
		if _, err := os.Lstat(filepath.Join(root, existing)); err == nil {
			entry = text.EscapeGlob(existing) + strings.TrimPrefix(entry, existing)
			break
		}
	}
	return anchored(entry), nil
}

// fromRoot rewrites a path that is absolute, or starts at the working folder, as one that starts at the root.
func fromRoot(root, given string) (entry string, inside bool) {
	abs := filepath.Join(workingFolder(), given)
	if filepath.IsAbs(given) {
		abs = given
		if dir, err := filepath.EvalSymlinks(filepath.Dir(given)); err == nil {
			abs = filepath.Join(dir, filepath.Base(given))
		}
	}
	entry, err := filepath.Rel(root, abs)
	return filepath.ToSlash(entry), err == nil && filepath.IsLocal(entry)
}

// anchored keeps a glob with no slash from matching at any depth.
func anchored(glob string) string {
	if strings.Contains(glob, "/") {
		return glob
	}
	return "./" + glob
}
