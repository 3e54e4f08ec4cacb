package evidence

import "testing"

func TestSteadyMasksWhatChangesBetweenExecutions(t *testing.T) {
	for _, pair := range [][2]string{
		{"1 failed in 0.01s", "1 failed in 12.5s"},
		{"took 950 ms", "took 1.2 seconds"},
		{"real 0m1.003s", "real 1m12.100s"},
		{"2026-01-02T03:04:05.678Z start", "2027-11-12T13:14:15+01:00 start"},
		{"2026/01/02 03:04:05 start", "2026/01/03 13:04:55 start"},
		{"Sun Dec 27 12:22:47 UTC", "Mon Dec 28 01:02:03 UTC"},
		{"Time: 00:00.009", "Time: 00:01.120"},
		{"Run options: --seed 26400", "Run options: --seed 7"},
		{"<Cart at 0x7f3a2c001d90>", "<Cart at 0x55d0aa10>"},
		{"pid=41 died", "pid=5120 died"},
		{"==41== Invalid read", "==977== Invalid read"},
		{"thread 'main' (13673) panicked", "thread 'main' (9) panicked"},
		{"open /tmp/TestA123/001/x.txt: gone", "open /tmp/TestA9/001/x.txt: gone"},
		{`File "a.py", line 3, in f`, `File "a.py", line 41, in f`},
		{"a.go:3:7: odd", "a.go:14:12: odd"},
		{"a.ts(3,7): odd", "a.ts(30,1): odd"},
		{"3 | x = 1", "14 | x = 1"},
	} {
		if a, b := Steady(pair[0]), Steady(pair[1]); a != b {
			t.Errorf("%q differs from %q", a, b)
		}
	}
}

func TestSteadyKeepsEveryOtherNumber(t *testing.T) {
	for _, text := range []string{
		"3 of 400 checks went wrong", "got 2.5, want 3", "5 steps, 2 skipped", "test_3s F401", "cart.total(12) is 0x1f", "3/400", "deadline 7", "failed: 3",
	} {
		if got := Steady(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
