package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// files maps slash paths to their content.
type files map[string]string

func (f files) write(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// repository makes a git repository, in a parent of its own, and commits what fill puts there.
func (l *lab) repository(fill func(dir string) error) (string, error) {
	parent, err := os.MkdirTemp(l.dir, "")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(parent, "project")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	if err := fill(dir); err != nil {
		return "", err
	}
	return dir, l.run(dir, "sh", "-c", "git init -q && git add . && git -c user.name=bench -c user.email= -c gc.auto=0 commit -qm Start")
}

// patternShapes are the kinds of rule that teams write. Each takes a word, and only the first ever matches.
var patternShapes = []string{
	`\b%[1]s\b`,
	`(?i)%[1]s_(password|secret|token)\s*[:=]`,
	`fmt\.Print(f|ln)?\("%[1]s`,
	`^\s*//\s*%[1]s:\s*$`,
	`func \w+%[1]s\([^)]*\)\s*\{\s*\}`,
	`(?i)\bdeprecated %[1]s\b`,
	`[ \t]+$|^%[1]s$`,
	`^.{121,}$|<<<<<<< %[1]s`,
	`if err != nil \{\s*panic\(%[1]s`,
	`\b\w+\.%[1]s\(\d+ ?\* ?time\.\w+\)`,
}

var patternWords = []string{"TODO", "FIXME", "HACK", "XXX", "WIP"}

// goProject returns a Go module with that many objectives, at most 50, each of which forbids a pattern.
func goProject(objectives int) files {
	project := files{"go.mod": "module project\n\ngo 1.21\n"}
	for n := range objectives {
		pattern := fmt.Sprintf(patternShapes[n%len(patternShapes)], patternWords[n/len(patternShapes)])
		project[fmt.Sprintf(".goals/rule%02d.yaml", n)] = fmt.Sprintf("files: ['*.go']\ncriteria:\n  - forbid: '%s'\n", pattern)
	}
	return project
}

const functionLines = 10

const function = `
// Total%[1]d adds up the prices of an order, in cents. %[2]s
func Total%[1]d(prices []int, discount int) (total int, err error) {
	for _, price := range prices {
		if total += price * (100 - discount) / 100; total < 0 {
			return 0, fmt.Errorf("order %[1]d overflows at %%d", price)
		}
	}
	return total, nil
}
`

// goSource returns about that many lines of Go, with functions numbered from first. One in ten has a TODO.
func goSource(lines, first int) string {
	var source strings.Builder
	source.WriteString("package project\n\nimport \"fmt\"\n")
	for n := first; n < first+lines/functionLines; n++ {
		remark := "It rounds down."
		if n%10 == 9 {
			remark = "TODO round to even."
		}
		fmt.Fprintf(&source, function, n, remark)
	}
	return source.String()
}

// largeProject returns that many Go files of about 2 KB, 20 to a folder, under ten objectives.
// One file in twenty breaks one of them.
func largeProject(size int) files {
	project := goProject(len(patternShapes))
	clean, flawed := goSource(70, 0), goSource(70, 3)
	for n := range size {
		name := fmt.Sprintf("service%d/part%d/file%d.go", n/500, n/20, n)
		if project[name] = clean; n%20 == 0 {
			project[name] = flawed
		}
	}
	return project
}
