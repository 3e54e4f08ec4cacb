//go:build linux

package shadow

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const describeTree = `find . -mindepth 1 -printf '%p %y %m %l\n' | sort; find . -type f | sort | xargs -r cat`

// Whatever the user and earlier commands did, the next command sees exactly the real tree.
func TestMirrorEqualsTheProject(t *testing.T) {
	actions := []string{
		"echo N > P", "rm -rf P", "rm -rf P; mkdir -p P", "rm -rf P; ln -s nowhere P", "chmod 700 P", "chmod 755 P",
		"mv P Q", "cp -p P Q", "m=$(stat -c %y P) && echo N > P && touch -d \"$m\" P",
	}
	paths := []string{"a", "b", "d", "d/a", "d/e", "d/e/a"}
	inBothModes(t, files{"a": "0\n", "d/a": "0\n", "d/e/a": "0\n"}, func(f *fixture) {
		random := rand.New(rand.NewPCG(1, 2))
		mischief := func() (script string) {
			for range 3 {
				fill := strings.NewReplacer("N", fmt.Sprint(random.IntN(10)), "P", paths[random.IntN(len(paths))], "Q", paths[random.IntN(len(paths))])
				script += "; (" + fill.Replace(actions[random.IntN(len(actions))]) + ") 2>/dev/null || :"
			}
			return script
		}
		for range 40 {
			if random.IntN(4) == 0 {
				f.reopen()
			}
			want := f.user(":" + mischief() + ";" + describeTree)
			f.prints(nil, describeTree+mischief(), want)
		}
	})
}

func TestOverlayIsExactAndLastsOneRun(t *testing.T) {
	inBothModes(t, files{"run.sh": "", "real/a": "old"}, func(f *fixture) {
		f.user("chmod +x run.sh; ln -s real alias")
		f.unchangedBy(func() {
			overlay := files{"run.sh": "echo ran", "alias/a": "new", "new dir/é/b": "\xef\xbb\xbf\r\n\xff"}
			f.prints(overlay, "./run.sh; cat real/a; od -An -tx1 new*/*/b", "ran\nnew ef bb bf 0d 0a ff\n")
			f.prints(nil, "ls; cat real/a", "alias\nreal\nrun.sh\nold")
		})
	})
}

func TestLinksLeadIntoTheMirrorOrToTheSamePlace(t *testing.T) {
	inBothModes(t, files{"a": "old ", "../out/b": "outside "}, func(f *fixture) {
		f.user(`ln -s "$PWD/a" absolute; ln -s "../${PWD##*/}/a" around; ln -s ../out/b leaves; ln -s "$PWD" ../alias; ln -s ../alias/a aliased`)
		f.unchangedBy(func() {
			f.prints(files{"a": "new "}, "cat absolute around aliased leaves", "new new new outside ")
			f.prints(files{"leaves": "replaced"}, "cat leaves; rm a; ln -s ../out/b a", "replaced")
			f.prints(files{"a": "again"}, "cat a", "again")
		})
	})
}

func TestBadRequestsAreRefused(t *testing.T) {
	f := newFixture(t, false, files{"d/a": "", "../out/b": ""})
	f.user("ln -s ../out away")
	f.unchangedBy(func() {
		for _, name := range []string{"../x", f.root + "/x", "away/b", ".git/config", ""} {
			f.refuses(files{name: "x"}, Command{}, "is not a file of the project")
		}
		f.refuses(files{"d": "x"}, Command{}, "d is a folder")
		f.refuses(files{"d/a/b": "x"}, Command{}, "d/a is not a folder")
		f.refuses(nil, Command{Dir: ".."}, "no such folder")
		f.refuses(nil, Command{Dir: "none"}, "no such folder")
	})
	f.opts.Exclude = []string{"["}
	f.reopen()
	f.refuses(nil, Command{}, `"[" is not a valid glob`)
}

func TestCachesAreNotSharedAndPersist(t *testing.T) {
	inBothModes(t, files{"target/CACHEDIR.TAG": "", "target/users": "", "__pycache__/a.pyc": ""}, func(f *fixture) {
		f.user("mkfifo pipe")
		f.prints(nil, "ls; mkdir target; touch target/CACHEDIR.TAG target/ours stray", "")
		f.prints(nil, "ls . target | LC_ALL=C sort | xargs", ".: CACHEDIR.TAG ours target target:\n")
	})
}

func TestSizeCapNamesWhatToExclude(t *testing.T) {
	f := newFixture(t, false, files{"data/x/big": strings.Repeat("x", 3072), "src/a.iso": strings.Repeat("x", 2048), "src/data/a": "a", "b": "b"})
	f.opts.MaxBytes = 1024
	f.reopen()
	f.refuses(nil, Command{}, "5.0 KiB", "data (3.0 KiB), src (2.0 KiB), b (1 B)", "checks.exclude")
	f.opts.Exclude = []string{"./data", "*.iso"}
	f.reopen()
	f.prints(nil, "find . -type f | sort", "./b\n./src/data/a\n")
}

func TestUnchangedFilesAreNotRewritten(t *testing.T) {
	f := newFixture(t, false, files{"a": "a", "b": "b"})
	overlay, probe := files{"b": "c"}, "stat -c '%i %z' a b"
	first := f.run(overlay, Command{Script: probe}).Output
	f.prints(overlay, probe, first)
	f.reopen()
	f.prints(overlay, probe, first)
}

func TestDamagedSlotIsRepaired(t *testing.T) {
	f := newFixture(t, false, files{"d/a": "a"})
	f.prints(nil, "mkdir -p s/t; chmod 0 s/t s d; echo junk > ../../manifest", "")
	f.reopen()
	f.prints(nil, `ls; cat d/a; rm -r "$PWD"`, "d\na")
	f.prints(nil, "cat d/a", "a")
}

func TestRootMayHoldTheCacheOrBeALink(t *testing.T) {
	inBothModes(t, files{"a": "old"}, func(f *fixture) {
		f.user(`ln -s "$PWD" ../alias`)
		alias := filepath.Join(filepath.Dir(f.root), "alias")
		f.opts.Cache = filepath.Join(f.root, "cache")
		f.Shadow = New(alias, f.opts)
		for range 2 {
			f.prints(files{"a": "new"}, `ls; realpath a; cat `+alias+`/a`, "a\n"+alias+"/a\nnew")
		}
	})
}

func TestConcurrentRunsKeepTheirOwnCandidates(t *testing.T) {
	inBothModes(t, files{"a": "old"}, func(f *fixture) {
		shadows := []*Shadow{f.Shadow, New(f.root, f.opts)}
		var group sync.WaitGroup
		for worker := range 6 {
			group.Go(func() {
				for i := range 5 {
					text := fmt.Sprint(worker, i)
					got, err := once(f.Context(), shadows[(worker+i)%2], files{"a": text}, Command{Script: "cat a; echo x > a"})
					if err != nil || got.Output != text {
						f.Errorf("got %q, %v; want %q", got.Output, err, text)
					}
				}
			})
		}
		group.Wait()
	})
}

func TestPrune(t *testing.T) {
	f := newFixture(t, false, files{"fresh/a": "", "idle/a": "", "gone/a": "", "busy/a": ""})
	shadows := filepath.Join(f.opts.Cache, "shadows")
	glob := func(pattern string) []string {
		paths, err := filepath.Glob(filepath.Join(shadows, pattern))
		f.must(err)
		return paths
	}
	expect := func(want ...string) {
		t.Helper()
		var got []string
		for _, path := range glob("*/work/*/a") {
			if info, err := os.Lstat(filepath.Dir(path)); err == nil && info.IsDir() {
				got = append(got, info.Name())
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) || len(glob("*.lock")) != len(want) {
			t.Fatalf("mirrors = %q and locks = %q, want %q", got, glob("*.lock"), want)
		}
	}
	use := func(name, script string) {
		_, err := once(t.Context(), New(filepath.Join(f.root, name), f.opts), nil, Command{Script: script})
		f.must(err)
	}
	f.must(Prune(f.opts))
	use("fresh", "touch -d '13 days ago' ../../root")
	use("idle", "touch -d '15 days ago' ../../root")
	use("gone", ":")
	stop := f.hold(New(filepath.Join(f.root, "busy"), f.opts))
	f.user("rm -r gone busy")
	f.must(Prune(f.opts))
	expect("busy", "fresh")

	stop()
	use("fresh", ":")
	expect("busy", "fresh")
	f.must(os.Chtimes(filepath.Join(shadows, "pruned"), time.Time{}, time.Now().Add(-25*time.Hour)))
	use("fresh", ":")
	expect("fresh")
}
