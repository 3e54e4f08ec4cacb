package humaneval

import "testing"

func TestOnlyWholeTopLevelAssertionsAreLeftOut(t *testing.T) {
	const fixed = "    assert f([\n        1]) == 1\n    for x in y:\n        assert f(x)\n"
	task := Task{Tests: "    assert f(1)\n" + fixed + "    assert f(2)\n"}
	if got, want := task.Keeping(func(i int) bool { return i == 1 }), fixed+"    assert f(2)\n"; got != want || task.Assertions() != 2 {
		t.Errorf("kept %q of %d, want %q of 2", got, task.Assertions(), want)
	}
}
