package reply

import (
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/text"
)

// A project answers which file a part of a reply is about. It reads each file once.
type project struct {
	Files
	known map[string]knownFile
}

type knownFile struct {
	text   string
	lines  map[string]bool
	exists bool
}

func newProject(files Files) *project {
	if files.File != "" && !slices.Contains(files.Shown, files.File) {
		files.Shown = append([]string{files.File}, files.Shown...)
	}
	return &project{files, map[string]knownFile{}}
}

func (p *project) file(name string) knownFile {
	f, seen := p.known[name]
	if !seen && name != "" && !isOutside(name) {
		f.text, f.exists = p.Read(name)
		f.lines = lineSet(f.text)
		p.known[name] = f
	}
	return f
}

func (p *project) text(file string) string           { return p.file(file).text }
func (p *project) lines(file string) map[string]bool { return p.file(file).lines }
func (p *project) exists(file string) bool           { return p.file(file).exists }

func (p *project) hasSearchMarker(file string) bool {
	return p.lines(file)[searchMarker] && slices.ContainsFunc(text.Lines(p.text(file)), isSearchMarker)
}

func (p *project) shownText() string {
	texts := make([]string, len(p.Shown))
	for i, file := range p.Shown {
		texts[i] = p.text(file)
	}
	return strings.Join(texts, "\n")
}

func isOutside(file string) bool { return path.IsAbs(file) || strings.HasPrefix(file+"/", "../") }

// fits reports whether an edit finds its lines in the file, or a fenced text resembles it.
func (p *project) fits(each part, file string) bool {
	if !each.edit {
		return resembles(each.lineSet(), p.lines(file))
	}
	return p.exists(file) && findsItsLines(unindentEdits(each.lines, ""), p.text(file))
}

// owners lists the shown files that a part fits. A text fits only those with which it shares the most lines.
func (p *project) owners(each part) []string {
	if each.edit {
		return slices.DeleteFunc(slices.Clone(p.Shown), func(file string) bool { return !p.fits(each, file) })
	}
	var closest []string
	lines, most := each.lineSet(), 1
	for _, file := range p.Shown {
		switch count := shared(lines, p.lines(file)); {
		case count > most:
			closest, most = []string{file}, count
		case count == most:
			closest = append(closest, file)
		}
	}
	if !slices.ContainsFunc(closest, func(file string) bool { return resembles(lines, p.lines(file)) }) {
		return nil
	}
	return closest
}

// isChange tells a proposed change from code that a reply only quotes.
func (p *project) isChange(each part) bool {
	if each.edit {
		return true
	}
	if each.file == "" {
		owners := p.owners(each)
		if len(owners) == 0 {
			return false
		}
		each.file = owners[0]
	}
	return !p.exists(each.file) || strings.TrimSpace(each.content()) != strings.TrimSpace(p.text(each.file))
}

// isAllAboutFile reports whether no part is for a file other than File.
func (p *project) isAllAboutFile(parts []part) bool {
	namesFile := slices.ContainsFunc(parts, func(each part) bool { return each.file == p.File })
	return p.File != "" && !slices.ContainsFunc(parts, func(each part) bool {
		return each.file != "" && each.file != p.File && (namesFile && !each.edit || !p.misnamesFile(each))
	})
}

// misnamesFile reports whether a part is for File, although its label is another name. Models shorten a path, make
// one up, or head a block with the name of a method.
func (p *project) misnamesFile(each part) bool {
	switch exists := p.exists(each.file); {
	case !exists && endsAlike(each.file, p.File):
		return true
	case exists && p.fits(each, each.file):
		return false
	case each.edit:
		return p.fits(each, p.File)
	case isOutside(each.file):
		return false
	case !exists && (each.labelLine > 0 || isBlank(p.text(p.File)) && path.Ext(each.file) == path.Ext(p.File)):
		return true
	}
	return 2*shared(each.lineSet(), p.lines(p.File)) > len(p.lines(p.File))
}

// endsAlike reports whether name is the end of file's path, or an absolute path that ends in it.
func endsAlike(name, file string) bool {
	return strings.HasSuffix(file, "/"+name) || path.IsAbs(name) && strings.HasSuffix(name, "/"+file)
}

// assign sorts the parts by file. It leaves out commands and sample output.
func (p *project) assign(parts []part, deleted []string) (map[string][]part, error) {
	byFile, previous := map[string][]part{}, ""
	for _, each := range parts {
		file := p.spelledOut(each, deleted)
		if file == "" {
			var err error
			if file, err = p.fileOfBare(each, previous); err != nil {
				return nil, err
			}
		}
		if file != "" {
			byFile[file], previous = append(byFile[file], each), file
		}
	}
	return byFile, nil
}

// spelledOut returns a part's label, or the shown file that it shortens. A file that moves to that path is not shortened.
func (p *project) spelledOut(each part, deleted []string) string {
	if each.file == "" || p.exists(each.file) {
		return each.file
	}
	if owners := p.owners(each); len(owners) == 1 && endsAlike(each.file, owners[0]) && !slices.Contains(deleted, owners[0]) {
		return owners[0]
	}
	return each.file
}

// fileOfBare finds the file of a part with no label, which is "" for a sample. Previous is that of the part before.
func (p *project) fileOfBare(each part, previous string) (string, error) {
	owners, first := p.owners(each), previous == ""
	switch {
	case p.File != "" && slices.Contains(owners, p.File):
		return p.File, nil
	case len(owners) == 1:
		return owners[0], nil
	case len(owners) > 1:
		return "", refuse(screenFormat, "the block that starts %q could be for %s; put its file's path on the line before it",
			each.opening(), strings.Join(owners, " or "))
	case each.edit && !first:
		return previous, nil // It may quote what the block before it wrote.
	case each.edit:
		if _, err := parseEdits(unindentEdits(each.lines, "")); err != nil {
			return "", err
		}
		return "", refuse(screenFormat, "the block that starts %q names no file, and matches none that was shown; "+
			"put its file's path on the line before it, and copy whole lines exactly", each.opening())
	case each.isSample() || each.language == "" && !first:
		return "", nil
	case p.File != "" && first:
		return p.File, nil
	}
	return "", refuse(screenFormat, "the block that starts %q names no file, and is not the whole of one that was shown; "+
		"put its file's path on the line before it, and send the whole file or search/replace blocks", each.opening())
}

// deletions lists the files of the DELETE lines. Beside a block, such a line with no path is taken for prose.
func (p *project) deletions(found layout) (files []string, err error) {
	for _, order := range found.orders {
		if order.verb != verbDelete {
			continue
		}
		for name := range strings.SplitSeq(order.argument, ", ") {
			file, ok := p.pathIn("File: " + name)
			if ok && (p.exists(file) || !strings.Contains(file, " ") || path.Ext(file) != "") {
				files = append(files, file)
			} else if len(found.parts) == 0 || p.File == "" {
				return nil, refuse(screenFormat, "%q names no file; write DELETE: and one path", text.OneLine("DELETE: "+order.argument, 80))
			}
		}
	}
	return files, nil
}
