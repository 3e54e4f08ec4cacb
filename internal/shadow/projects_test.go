//go:build linux

package shadow

import (
	"maps"
	"strings"
	"testing"
	"time"
)

// A project passes its check while target says 42. The real file says 40.
type project struct {
	files         files
	setup         string // run by the user first
	target, check string
}

var projects = map[string]project{
	"go with a sibling module and an embedded file": {
		files: files{
			"go.mod":        "module app\ngo 1.22\nrequire lib v0.0.0\nreplace lib => ../lib\n",
			"../lib/go.mod": "module lib\ngo 1.22\n",
			"../lib/lib.go": "package lib\nconst Want = 42\n",
			"data.txt":      "x",
			"answer.go":     "package main\nconst answer = 40\n",
			"main.go":       "package main\nimport (_ \"embed\"; \"lib\")\n//go:embed data.txt\nvar data string\nfunc main() { if answer != lib.Want || data != \"x\" { panic(answer) } }\n",
		},
		target: "answer.go", check: "go run .",
	},
	"python with an editable install and bytecode": {
		files: files{
			"src/pkg/__init__.py": "",
			"src/pkg/answer.py":   "ANSWER = 40\n",
			"tests/check.py":      "from pkg.answer import ANSWER\nassert ANSWER == 42\n",
		},
		setup: `python3 -m venv --without-pip .venv
			echo 'Signature: 8a477f597d28d172789f06886806bc55' > .venv/CACHEDIR.TAG
			echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/__editable__.pkg.pth"
			.venv/bin/python -c 'import pkg.answer'`,
		target: "src/pkg/answer.py", check: "env -u PYTHONDONTWRITEBYTECODE PYTHONUTF8=1 .venv/bin/python tests/check.py",
	},
	"npm workspaces": {
		files: files{
			"package.json":              `{"private": true, "workspaces": ["packages/*"], "scripts": {"test": "node packages/app/test.js"}}`,
			"packages/lib/package.json": `{"name": "lib", "version": "1.0.0"}`,
			"packages/lib/index.js":     "module.exports = 40\n",
			"packages/app/package.json": `{"name": "app", "version": "1.0.0", "dependencies": {"lib": "1.0.0"}}`,
			"packages/app/test.js":      "require('assert').equal(require('lib'), 42)\n",
			".npmrc":                    "offline=true\naudit=false\nfund=false\nupdate-notifier=false\n",
		},
		setup: "npm install", target: "packages/lib/index.js", check: "npm test",
	},
	"cargo": {
		files: files{
			"Cargo.toml":  "[package]\nname = \"app\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
			"src/main.rs": "const ANSWER: i32 = 40;\nfn main() { assert_eq!(ANSWER, 6 * 7) }\n",
		},
		setup: "cargo build --offline", target: "src/main.rs", check: "cargo run --offline",
	},
	"make with output that the user built": {
		files: files{
			"Makefile":   "check: built\n\tgrep 42 built\nbuilt: answer.txt\n\tcp answer.txt built\n",
			"answer.txt": "40\n",
		},
		setup: "make built", target: "answer.txt", check: "make check",
	},
}

func TestChecksSeeEachCandidateAndOnlyIt(t *testing.T) {
	for name, p := range projects {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inBothModes(t, p.files, func(f *fixture) {
				f.user(p.setup)
				f.unchangedBy(func() {
					for i, answer := range []string{"42", "41", "42", "", "42", "42", "", "42", "41"} {
						if i == 3 { // the first steps each take the mirror anew
							f.keep(nil)
						}
						overlay := files{p.target: strings.Replace(p.files[p.target], "40", answer, 1)}
						if answer == "" {
							overlay = nil
						}
						got := f.run(overlay, Command{Script: p.check, Target: p.target})
						if (got.ExitCode == 0) != (answer == "42") || got.Hint != "" || got.Escaped != nil {
							f.Fatalf("step %d, answer %q: %+v", i, answer, got)
						}
					}
				})
			})
		})
	}
}

func TestOutputThatIsStaleInTheProjectStaysStale(t *testing.T) {
	content := maps.Clone(projects["make with output that the user built"].files)
	content["built"] = "42\n"
	inBothModes(t, content, func(f *fixture) {
		f.user("touch -d '1 hour ago' built")
		for range 3 {
			f.prints(nil, "make -s built && cat built", "40\n")
		}
	})
}

func TestFreshOutputIsNotRebuilt(t *testing.T) {
	inBothModes(t, projects["make with output that the user built"].files, func(f *fixture) {
		f.user("touch -d '1 hour ago' answer.txt; make built")
		f.prints(nil, "make -q built", "")
		f.prints(nil, "make -q built", "")
	})
}

func TestPythonRewritesNeverShareASecond(t *testing.T) {
	f := newFixture(t, false, files{"a.py": "x = 0\n"})
	seen := map[string]bool{}
	for _, overlay := range []files{nil, {"a.py": "x = 1\n"}, {"a.py": "x = 2\n"}, nil, {"a.py": "x = 3\n"}} {
		second := f.run(overlay, Command{Script: "stat -c %Y a.py", Timeout: time.Minute}).Output
		if seen[second] {
			t.Fatalf("two versions have the mtime %s", second)
		}
		seen[second] = true
	}
}

func TestGitSeesTheCandidateAndLeavesTheRepositoryAlone(t *testing.T) {
	const git = "git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false "
	inBothModes(t, files{"a.txt": "old\n"}, func(f *fixture) {
		f.user("git init -qb main; git add .;" + git + "commit -qm first; git update-ref refs/remotes/origin/main HEAD; git worktree add -q ../linked")
		f.unchangedBy(func() {
			for _, root := range []string{f.root, f.root + "/../linked"} {
				f.Shadow = New(root, f.opts)
				f.prints(files{"a.txt": "new\n"}, "git diff --name-only origin/main && git add . && "+git+"commit -qm second && git log --format=%s", "a.txt\nsecond\nfirst\n")
				f.prints(nil, "git status --short && git log --format=%s", "first\n")
			}
		})
		f.reopen()
		f.user(git + "commit -q --allow-empty -m third; git gc -q")
		f.prints(nil, "git log --format=%s", "third\nfirst\n")
		f.user("rm -rf .git")
		f.prints(nil, "ls -A", "a.txt\n")
	})
}
