//go:build linux

package shadow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func (f *fixture) lists(what string, got []string, want ...string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Errorf("%s = %q, want %q", what, got, want)
	}
}

func TestHeldStateOutlastsACheckout(t *testing.T) {
	const git = "git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false "
	const show = "tr '\\r' R < a; cat d/b alias/b buffer; ./run.sh; git branch --show-current; git status --short; ls"
	inBothModes(t, files{"a": "a\r\n", "d/b": "b\n", "run.sh": "echo ran\n", "buffer": "saved\n"}, func(f *fixture) {
		f.user("chmod 750 run.sh; ln -s d alias; git init -qb main; git add .;" + git + "commit -qm first")
		f.keep(files{"buffer": "typed\n"})
		f.prints(files{"a": "first\n"}, "cat a; git add .;"+git+"commit -qm ours", "first\n")
		f.user("git checkout -qb other; echo x > a; rm -r d run.sh alias; mkdir e; ln -s e alias; touch new; git add .;" + git + "commit -qm second")
		for _, change := range []files{{"alias/b": "c"}, {"d/b": deleted, "d": "file", "alias": deleted}, {"run.sh": deleted, "buffer": "c"}} {
			f.run(change, Command{Script: ":"})
			got := f.run(nil, Command{Script: show})
			if want := "aR\nb\nb\ntyped\nran\nmain\n M buffer\na\nalias\nbuffer\nd\nrun.sh\n"; !reflect.DeepEqual(got, Outcome{Output: want, Took: got.Took}) {
				f.Errorf("after %q: %+v", change, got)
			}
		}
		f.prints(files{"alias/b": "through"}, "stat -c %a run.sh; cat d/b", "750\nthrough")
		f.held.Close()
		f.keep(nil)
		f.prints(nil, "cat a buffer; git branch --show-current", "x\nsaved\nother\n")
	})
}

// Whatever the user, changes and commands do, a command sees the held state, or is told which files it does not.
func TestHeldStateIsExactOrDrifted(t *testing.T) {
	actions := []string{"echo N > P", "rm -rf P", "rm -rf P; mkdir -p P", "rm -rf P; ln -s nowhere P", "chmod 700 P", "mv P Q", "touch P"}
	names := []string{"a", "b", "d/a", "d/e/a"}
	paths := append([]string{"d", "d/e"}, names...)
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	mischief := func() string {
		fill := strings.NewReplacer("N", fmt.Sprint(random.IntN(10)), "P", pick(paths), "Q", pick(paths))
		return "(" + fill.Replace(pick(actions)) + ") 2>/dev/null || :"
	}
	f := newFixture(t, false, nil)
	for range 20 {
		f.user("rm -rf *; mkdir -p d/e; for f in a b d/a d/e/a; do echo $f > $f; done")
		f.keep(nil)
		for range 8 {
			change := files{pick(names): pick([]string{deleted, "x\n", "y\n"})}
			got := f.run(change, Command{Script: `for f in a b d/a d/e/a; do cat $f 2>/dev/null || echo "<deleted>"; done;` + mischief()})
			for i, line := range strings.Fields(got.Output) {
				want, changed := change[names[i]]
				if !changed {
					want = names[i]
				}
				if (line != strings.TrimSpace(want)) != slices.Contains(got.Drifted, names[i]) {
					t.Fatalf("%s holds %q under %q: %+v", names[i], line, change, got)
				}
			}
			f.user(mischief())
		}
		f.held.Close()
	}
}

func TestDamageIsRewrittenAndThenUndone(t *testing.T) {
	content := files{"same": "1", "edited": "1", "gone": "1", "lost": "1", "both gone": "1", "resaved": "1", "mode": "1"}
	inBothModes(t, content, func(f *fixture) {
		f.keep(files{"base": "1"})
		f.prints(nil, ":", "")
		f.user("printf u > same; printf u > lost; rm both*; printf 1 > resaved")
		got := f.run(files{"new": "1", "formatted": "1"}, Command{Script: `for f in same formatted; do printf 1 > t; mv t $f; done
			for f in edited lost resaved base new stray; do printf 2 > $f; done; rm gone both*; chmod 0 mode`})
		f.lists("Rewritten", got.Rewritten, "base", "both gone", "edited", "gone", "lost", "new", "resaved")
		for range 2 {
			got = f.run(nil, Command{Script: "grep '' * | xargs; stat -c %a mode"})
			f.lists("Output", []string{got.Output}, "base:1 edited:1 gone:1 lost:u mode:1 resaved:1 same:1\n644\n")
			f.lists("Drifted", got.Drifted, "both gone", "lost")
			f.lists("Rewritten", got.Rewritten)
		}
	})
}

func TestDeletedFilesLeaveAndComeBack(t *testing.T) {
	inBothModes(t, files{"kept/a": "", "kept/b": "", "new/deep/c": ""}, func(f *fixture) {
		const list = "find . -mindepth 1 | sort | xargs"
		f.user("chmod 750 kept/a")
		f.keep(files{"kept/a": deleted})
		f.unchangedBy(func() {
			f.prints(files{"new": "once a file", "new/deep/c": deleted, "never": deleted}, list, "./kept ./kept/b ./new\n")
			f.prints(files{"kept/a": "back"}, list+"; stat -c %a kept/a", "./kept ./kept/a ./kept/b ./new ./new/deep ./new/deep/c\n750\n")
		})
	})
}

type writerFunc func([]byte)

func (w writerFunc) Write(p []byte) (int, error) {
	w(p)
	return len(p), nil
}

func TestHeldStateOutlastsACancelledCommand(t *testing.T) {
	inBothModes(t, files{"d/a": "held", "b": "held"}, func(f *fixture) {
		f.keep(nil)
		ctx, cancel := context.WithCancel(f.Context())
		defer cancel()
		_, err := f.held.Run(ctx, nil, Command{Script: "echo x > b; yes", Output: writerFunc(func([]byte) { cancel() })})
		if !errors.Is(err, context.Canceled) {
			f.Fatalf("error = %v, want a cancellation", err)
		}
		f.user("rm -r d")
		f.prints(files{"d/a": deleted}, "ls", "b\n")
		f.prints(nil, "cat d/a b", "heldheld")
	})
}

func TestEscapedListsOneCommandsChanges(t *testing.T) {
	f := newFixture(t, false, files{"a": "", "b": "", "../real": ""})
	f.user(`printf %s "$PWD" > ../real`)
	f.keep(nil)
	f.lists("Escaped", f.run(nil, Command{Script: `echo x > "$(cat ../real)/a"`}).Escaped, "a")
	f.user("echo y > b")
	f.lists("Escaped", f.run(nil, Command{Script: ":"}).Escaped)
}

func TestHoldingAloneTouchesNothing(t *testing.T) {
	f := newFixture(t, false, nil)
	f.keep(files{"a": ""})
	if _, err := fs.ReadFile(f.held.FS(), "a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading before a command: %v", err)
	}
	f.held.Close()
	f.held.Close()
	f.refuses(nil, Command{Script: ":"}, "given back")
	if _, err := os.Stat(f.opts.Cache); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the cache folder was made: %v", err)
	}
}

func TestFilesAndSideFolderCanBeRead(t *testing.T) {
	inBothModes(t, files{"a": "old", "../out": "outside"}, func(f *fixture) {
		f.keep(nil)
		var during []byte
		got := f.run(files{"a": "new"}, Command{
			Script: `ln -s ../out link; mkfifo pipe; printf kept > "$GOAL_LSP_SIDE/x"; echo "$GOAL_LSP_SIDE/x"`,
			Output: writerFunc(func([]byte) { during, _ = fs.ReadFile(f.held.FS(), "a") }),
		})
		side, err := fs.ReadFile(f.held.Side(), "x")
		f.must(err)
		f.lists("what was read", []string{string(during), string(side), got.Output}, "new", "kept", "$GOAL_LSP_SIDE/x\n")
		for _, name := range []string{"link", "pipe", "../out"} {
			if _, err := fs.ReadFile(f.held.FS(), name); err == nil {
				f.Errorf("%s could be read", name)
			}
		}
		f.prints(nil, `ls -A "$GOAL_LSP_SIDE"`, "")
	})
}

func TestOnlyNewReportsAreFound(t *testing.T) {
	const surefire = "/target/surefire-reports/"
	globs := []string{"**" + surefire + "TEST-*.xml", "./out/*.xml", "away/*.xml"}
	inBothModes(t, files{"m" + surefire + "TEST-old.xml": "", "out/old.xml": "old", "../away/real.xml": ""}, func(f *fixture) {
		f.user("ln -s ../away away")
		f.keep(nil)
		f.unchangedBy(func() {
			got := f.run(files{"out/planted.xml": ""}, Command{Reports: globs, Script: `find . -name '*.xml'; mkdir -p .` + surefire + ` n` + surefire + `
				touch target/CACHEDIR.TAG .` + surefire + `TEST-a.xml .` + surefire + `other n` + surefire + `TEST-b.xml out/old.xml`})
			f.lists("Reports", got.Reports, "n"+surefire+"TEST-b.xml", "out/old.xml", surefire[1:]+"TEST-a.xml")
			f.lists("Output and Rewritten", append(got.Rewritten, got.Output), "")
			got = f.run(nil, Command{Reports: globs, Script: "find . -name '*.xml' -o -name other"})
			f.lists("Reports and Output", append(got.Reports, got.Output), "."+surefire+"other\n")
			f.prints(nil, "cat out/old.xml", "old")
		})
		for _, glob := range []string{"[", "../*.xml", "/x.xml"} {
			f.refuses(nil, Command{Reports: []string{glob}}, "not a valid glob inside the project")
		}
	})
}

// After some commands in a project of some size, the mirror and the project are watched and no longer scanned.
func TestDamageIsFoundAfterManyCommands(t *testing.T) {
	content := files{"../real": ""}
	for i := range 200 {
		content[fmt.Sprint("d/", i)] = "held"
	}
	inBothModes(t, content, func(f *fixture) {
		f.user(`printf %s "$PWD" > ../real`)
		f.keep(nil)
		for range 12 {
			f.prints(nil, ":", "")
		}
		got := f.run(nil, Command{Reports: []string{"**/*.xml"}, Script: `echo x > d/1; rm d/2; chmod 0 d/3; mkdir new; ln d/4 new/a
			echo x > new/a; rm new/a; touch new/r.xml; touch "$(cat ../real)/d/5"`})
		f.lists("Rewritten and Reports", append(got.Rewritten, got.Reports...), "d/1", "d/2", "d/4", "new/r.xml")
		if !f.opts.Confine {
			f.lists("Escaped", got.Escaped, "d/5")
		}
		f.prints(nil, "cat d/[1-4]; stat -c %a d/3; ls", "heldheldheldheld644\nd\n")
	})
}
