package workspace

import (
	"slices"
	"strings"
	"sync"

	"goal-lsp/internal/scope"
	"goal-lsp/objectives"
)

// A Memo keeps the answers that take a search of the whole project and are the same for every file, so that many runs
// on one snapshot pay for them once. The zero value is ready, and safe for concurrent use.
type Memo struct{ listed, reached, sources sync.Map }

func remember[T any](answers *sync.Map, key any, ask func() T) T {
	answer, _ := answers.LoadOrStore(key, sync.OnceValue(ask))
	return answer.(func() T)()
}

// contextFiles is [objectives.Objective.ContextFiles] on the disk.
func (m *Memo) contextFiles(f File, o objectives.Objective) (files []string) {
	for _, entry := range slices.Clone(o.Context) {
		o.Context = []string{entry}
		find := func() []string { return o.ContextFiles(ownFS{rootFS(f.Root)}, f.Path) }
		if strings.Contains(entry, "GOAL_") {
			files = append(files, find()...)
		} else {
			files = append(files, remember(&m.listed, [2]string{o.Dir(), entry}, find)...)
		}
	}
	return files
}

// follow is [scope.Follow].
func (m *Memo) follow(project scope.Project, o objectives.Objective, command, file string) scope.Reach {
	follow := func() scope.Reach { return scope.Follow(project, o, command, file) }
	if file != "" {
		return follow()
	}
	return remember(&m.reached, [2]string{o.Dir(), command}, follow)
}

func (m *Memo) holdsSources(project scope.Project, folder string) bool {
	return remember(&m.sources, folder, func() bool { return holdsSources(project, folder) })
}
