//go:build linux

package shadow

import "testing"

func TestAbsentFilesLeaveAndComeBack(t *testing.T) {
	inBothModes(t, files{"kept/a": "", "kept/b": "", "new/deep/c": ""}, func(f *fixture) {
		const list = "find . -mindepth 1 | sort | xargs"
		f.unchangedBy(func() {
			got := f.run(files{"new": "once a file"}, Command{Script: list, Absent: []string{"kept/b", "new/deep/c", "never"}})
			if want := "./kept ./kept/a ./new\n"; got.Output != want {
				f.Errorf("the command found %q, want %q", got.Output, want)
			}
			f.prints(nil, list, "./kept ./kept/a ./kept/b ./new ./new/deep ./new/deep/c\n")
		})
	})
}

func TestMaxOutputSaysWhenItClips(t *testing.T) {
	f := newFixture(t, false, nil)
	for limit, clipped := range map[int]bool{0: true, 1 << 20: false} {
		got := f.run(nil, Command{Script: "yes | head -c 300000", MaxOutput: limit})
		if got.Clipped != clipped || (len(got.Output) < 300000) != clipped {
			t.Errorf("with a limit of %d: %d bytes, Clipped = %t", limit, len(got.Output), got.Clipped)
		}
	}
}
