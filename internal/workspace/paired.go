package workspace

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A convention is how one language names and places its tests.
type convention struct {
	exts []string
	// names turn the stem of a source file, *, into that of its test. "*" alone holds only inside a test folder.
	names []string
	// folders hold tests. With none, a test sits beside its source.
	folders []string
}

var (
	javaScriptExts = []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"}

	conventions = []convention{
		{exts: []string{".go"}, names: []string{"*_test"}},
		{exts: []string{".py"}, names: []string{"test_*", "*_test"}, folders: []string{"tests", "test"}},
		{exts: javaScriptExts, names: []string{"*.test", "*.spec", "*"}, folders: []string{"__tests__", "test", "tests"}},
		{exts: []string{".rs"}, names: []string{"*_test", "*_tests", "test_*", "*"}, folders: []string{"tests"}},
		{exts: []string{".rb"}, names: []string{"*_spec", "*_test", "test_*"}, folders: []string{"spec", "test"}},
		{exts: []string{".java", ".kt"}, names: []string{"*Test", "*Tests"}, folders: []string{"test"}},
	}
)

func conventionOf(file string) convention {
	for _, c := range conventions {
		if slices.Contains(c.exts, path.Ext(file)) {
			return c
		}
	}
	return convention{}
}

// IsTest reports whether the file's name and place mark it as a test.
func (f File) IsTest() bool {
	_, ok := conventionOf(f.Path).subject(f.Path)
	return ok
}

// Paired finds the test of a source file, or the source of a test, among the files that exist.
func (f File) Paired() (File, bool) {
	c, fsys := conventionOf(f.Path), f.FS()
	var stems, dirs []string
	subject, isTest := c.subject(f.Path)
	if isTest {
		stems, dirs = []string{subject}, c.sourceDirs(fsys, path.Dir(f.Path))
	} else {
		for _, name := range c.names {
			stems = append(stems, strings.Replace(name, "*", stem(f.Path), 1))
		}
		dirs = c.testDirs(fsys, path.Dir(f.Path))
	}
	exts := append([]string{path.Ext(f.Path)}, c.exts...)
	for _, dir := range dirs {
		if !isFolder(fsys, dir) {
			continue
		}
		for _, stem := range stems {
			for _, ext := range exts {
				other := File{Root: f.Root, Path: path.Join(dir, stem+ext)}
				if other.IsTest() != isTest && isFile(fsys, other.Path) {
					return other, true
				}
			}
		}
	}
	return File{}, false
}

// subject gives the stem of the source file that a test is named after, and whether the file is a test.
func (c convention) subject(file string) (string, bool) {
	for _, name := range c.names {
		prefix, suffix, _ := strings.Cut(name, "*")
		subject, hasPrefix := strings.CutPrefix(stem(file), prefix)
		subject, hasSuffix := strings.CutSuffix(subject, suffix)
		if hasPrefix && hasSuffix && subject != "" && (name != "*" || inFolder(path.Dir(file), c.isTestFolder)) {
			return subject, true
		}
	}
	return "", false
}

func (c convention) isTestFolder(name string) bool { return slices.Contains(c.folders, name) }

// testDirs lists where the tests of a folder may be, nearest first: the folder, then each test folder beside it or
// above it, which may mirror any tail of the path from there.
func (c convention) testDirs(fsys fs.FS, dir string) []string {
	dirs, parts := []string{dir}, strings.Split(dir, "/")
	for depth := len(parts); depth >= 0; depth-- {
		for _, folder := range c.folders {
			tests := path.Join(path.Join(parts[:depth]...), folder)
			if !isFolder(fsys, tests) {
				continue
			}
			for tail := depth; tail <= len(parts); tail++ {
				mirrored := path.Join(parts[tail:]...)
				dirs = append(dirs, path.Join(tests, mirrored), path.Join(tests, "unit", mirrored))
			}
		}
	}
	return dirs
}

// sourceDirs is the inverse of testDirs. It looks one folder deep for a package, such as src/shop for tests.
func (c convention) sourceDirs(fsys fs.FS, dir string) []string {
	dirs, parts := []string{dir}, strings.Split(dir, "/")
	at := slices.IndexFunc(parts, c.isTestFolder)
	if at < 0 {
		return dirs
	}
	project := path.Join(".", path.Join(parts[:at]...))
	var homes []string
	for _, home := range []string{"src", "lib", "app", "main", "."} {
		homes = append(homes, path.Join(project, home))
	}
	for _, home := range slices.Clone(homes) {
		entries, _ := fs.ReadDir(fsys, home) // Most of these folders do not exist.
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && !isDependencyFolder(name) && !c.isTestFolder(name) && name[0] != '.' {
				homes = append(homes, path.Join(home, name))
			}
		}
	}
	for tail := at + 1; tail <= len(parts); tail++ {
		for _, home := range homes {
			dirs = append(dirs, path.Join(home, path.Join(parts[tail:]...)))
		}
	}
	return dirs
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
