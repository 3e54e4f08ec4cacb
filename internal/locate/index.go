package locate

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
	"goal-lsp/internal/source"
)

// These limits keep the time bounded in a project of any size. A file that a clue names is read whatever they say.
const (
	// A rename must find every use, however long that takes.
	maxRenamedBytes = 256 << 20
	maxCodeFile     = 2 << 20
	maxDataFile     = 64 << 10
	maxParsedBytes  = 1500 << 10
	// longestDefinition is the longest line that may start a definition.
	longestDefinition = 500
)

// maxIndexedBytes is how much of a project is searched for names. Tests lower it.
var maxIndexedBytes = 24 << 20

var (
	foreignFolders = []string{"node_modules", "vendor", "third_party", "site-packages", "dist", ".venv", "venv", "__pycache__", ".yarn"}
	builtEndings   = []string{".min.js", ".min.css", ".map", ".lock", "-lock.json", "-lock.yaml", "go.sum", ".pb.go", "_pb2.py", ".svg"}
	dataExtensions = []string{
		".md", ".mdx", ".rst", ".txt", ".adoc", ".json", ".jsonl", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".csv", ".tsv",
		".xml", ".html", ".snap", ".golden", ".log", ".mod", ".goals",
	}
	generatedMark = lazyregexp.New(`(?m)^\W+(?:Code generated .*DO NOT EDIT|@generated\b|(?i:(?:this file (?:is|was) )?auto(?:matically |-)?generated\b))`)
)

// An index knows which files hold each name. It is cheap to build, and files are parsed only when a name leads to them.
type index struct {
	project Project
	paths   []string
	byBase  map[string][]string
	// files has nil for a path that cannot be read.
	files map[string]*file
	// indexed lists the files whose names are in holders.
	indexed []*file
	holders map[string]*holders
	parsed  []*file
	// parsedBytes is the size of the parsed files.
	parsedBytes int
}

// holders lists the files that hold one name, and those of them in which a line looks like its definition.
type holders struct{ all, defining []*file }

func newIndex(p Project, paths []string) *index {
	x := &index{project: p, paths: paths, byBase: map[string][]string{}, files: map[string]*file{}, holders: map[string]*holders{}}
	for _, name := range x.paths {
		x.byBase[path.Base(name)] = append(x.byBase[path.Base(name)], name)
	}
	return x
}

// open returns a file, or nil if it may not be shown.
func (x *index) open(name string) *file {
	f, known := x.files[name]
	if !known && name != "" {
		f = load(x.project, name)
		x.files[name] = f
	}
	return f
}

func load(p Project, name string) *file {
	clean, ok := p.Read(name)
	if !ok {
		return nil
	}
	// A hidden file holds settings, and one named like README or LICENSE holds prose.
	base := path.Base(name)
	isData := slices.Contains(dataExtensions, path.Ext(name)) || base[0] == '.' || base == strings.ToUpper(base) && path.Ext(base) == ""
	return &file{path: name, text: clean, isData: isData}
}

// build indexes the files that people wrote, starting with those nearest to a path. It reads ahead while it indexes.
func (x *index) build(near string, maxBytes int) {
	paths := slices.DeleteFunc(slices.Clone(x.paths), isForeign)
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(sharedFolders(b, near), sharedFolders(a, near)) })
	loaded := make(chan *file, 256)
	go func() {
		defer close(loaded)
		for i, size := 0, 0; i < len(paths) && size < maxBytes; i++ {
			f := load(x.project, paths[i])
			if f != nil && len(f.text) <= maxCodeFile && (!f.isData || len(f.text) <= maxDataFile) && !f.isGenerated() {
				size += len(f.text)
				loaded <- f
			}
		}
	}()
	for f := range loaded {
		x.files[f.path] = f
		x.add(f)
	}
}

func (x *index) add(f *file) {
	x.indexed = append(x.indexed, f)
	for line := range strings.Lines(f.text) {
		previous := ""
		for at, name := range identifiers(line) {
			h := x.holders[name]
			if h == nil {
				h = &holders{}
				x.holders[name] = h
			}
			h.all = appendOnce(h.all, f)
			if !f.isData && len(line) <= longestDefinition && mayDefine(line, at, previous, name) {
				h.defining = appendOnce(h.defining, f)
			}
			previous = name
		}
	}
}

func appendOnce(files []*file, f *file) []*file {
	if len(files) > 0 && files[len(files)-1] == f {
		return files
	}
	return append(files, f)
}

// mayDefine guesses whether a line defines the name at an offset. A wrong yes costs only the time to parse the file.
func mayDefine(line string, at int, previous, name string) bool {
	switch previous {
	case "func", "def", "defp", "fn", "fun", "function", "sub", "class", "type", "struct", "enum", "interface", "trait", "impl",
		"module", "object", "const", "let", "var", "val", "static", "define":
		return true
	}
	if at == 0 {
		return true
	}
	after := strings.TrimSpace(line[at+len(name):])
	if after == "" || line[at-1] == '.' || !strings.ContainsAny(after[:1], "(<=:") {
		return false
	}
	return strings.HasSuffix(after, "{") || strings.HasSuffix(after, "(") || strings.Contains(after, "=>") ||
		after[0] == '(' && (previous != "" && previous != "return" && isNameByte(line[max(0, at-2)]) || strings.HasPrefix(line, "func"))
}

func (x *index) holding(name string) holders {
	if h := x.holders[name]; h != nil {
		return *h
	}
	return holders{}
}

// rarity runs from near 0, for a name that every file holds, to 1.
func (x *index) rarity(name string) float64 {
	total := float64(len(x.indexed) + 1)
	return math.Log(1+total/float64(max(1, len(x.holding(name).all)))) / math.Log(1+total)
}

// farChance is 1 in a small project, and falls as there are more files that have nothing to do with a given one.
func (x *index) farChance() float64 { return min(1, 200/float64(len(x.paths)+1)) }

// parse reads the declarations of a file once.
func (x *index) parse(f *file) *file {
	if !f.isParsed {
		f.parse()
		x.parsed, x.parsedBytes = append(x.parsed, f), x.parsedBytes+len(f.text)
	}
	return f
}

// tryParse is parse for a file that is only a guess. It is false once the time for parsing is spent.
func (x *index) tryParse(f *file) bool {
	if x.parsedBytes+len(f.text) <= maxParsedBytes {
		x.parse(f)
	}
	return f.isParsed
}

// resolve returns the project's files that a printed path may mean.
func (x *index) resolve(printed string) []string {
	printed = path.Clean(strings.ReplaceAll(printed, `\`, "/"))
	for strings.HasPrefix(printed, "../") {
		printed = printed[len("../"):]
	}
	var found []string
	for _, name := range x.byBase[path.Base(printed)] {
		switch {
		case name == printed:
			return []string{name}
		case isForeign(name) || isForeign(printed):
		// A bare file name at the end of a longer path is as likely a library's.
		case strings.HasSuffix(name, "/"+printed), strings.HasSuffix(printed, "/"+name) && strings.Contains(name, "/"):
			found = append(found, name)
		}
	}
	return found
}

func isForeign(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(foreignFolders, folder) {
			return true
		}
	}
	return slices.ContainsFunc(builtEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// isGenerated reports whether a program wrote or minified the file.
func (f *file) isGenerated() bool {
	head := f.text[:min(len(f.text), 600)]
	return strings.Contains(head, "enerated") && generatedMark.MatchString(head) ||
		len(f.text) > 1000 && len(f.text) > 400*strings.Count(f.text, "\n")
}

// isTest is worked out on demand, since matching every path of a large project takes long.
func (f *file) isTest() bool {
	if f.test == nil {
		f.test = new(bool)
		*f.test = source.IsTestFile(f.path)
	}
	return *f.test
}

// sharedFolders counts the leading folders that two paths have in common.
func sharedFolders(a, b string) (count int) {
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}
