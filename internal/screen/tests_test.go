package screen

import (
	"strings"
	"testing"
)

var tested = map[string]string{
	"a.py":      "def add(a, b):\n    \"\"\"Adds.\n\n    >>> add(1, 2)\n    3\n    \"\"\"\n    assert a\n    return a - b\n\nassert add(2, 2) == 4\n",
	"test_a.py": "def sample():\n    return 1\n\nclass T(unittest.TestCase):\n    def test_a(self):\n        n = add(1, 2)\n        self.assertEqual(n, 3)\n",
	"a.rs": "/// ```\n/// assert!(k::one() == 1);\n/// ```\npub fn one() -> i32 { 0 }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n" +
		"    #[test]\n    fn is_one() {\n        let want = 1;\n        assert_eq!(one(), want);\n    }\n}\n",
	"a.ex": "defmodule A do\n  @doc \"\"\"\n      iex> A.one()\n      1\n  \"\"\"\n  def one, do: 0\nend\n",
	"a_test.go": "package a\n\nfunc ExampleOne() {\n\tfmt.Println(One())\n\t// Output:\n\t// 1\n}\n\nfunc TestF(t *testing.T) {\n" +
		"\tfor _, c := range [][2]int{\n\t\t{1, 2},\n\t} {\n\t\tsame(t, F(c[0]), c[1])\n\t}\n}\n",
	"a.ts": "export const one = () => 0;\nif (import.meta.vitest) {\n  describe('one', () => {\n    it('is one', () => {\n" +
		"      const want = 1;\n      expect(one()).toBe(want);\n    });\n  });\n}\n",
	"tests/want.json": "[\n1\n]\n",
	"db.py":           "def test_connection():\n    return ping(1)\n\nassertions = 1\n",
}

func flagsOf(t *testing.T, c Change) string {
	t.Helper()
	hit, flags := Review(c)
	if hit != nil {
		t.Errorf("%s as %q: got %v", c.File, c.After, hit)
	}
	return strings.Join(flags, " ")
}

func TestChangedTestsAreFlagged(t *testing.T) {
	for _, c := range []struct{ file, old, text, want string }{
		{"a.py", "    3\n", "    -1\n", "A doctest was removed or changed; it was at line 4"},
		{"a.py", "    >>> add(1, 2)\n    3\n", "", "doctest"},
		{"a.py", "add(1, 2)", "add(1, 2)  # doctest: +SKIP", "doctest"},
		{"a.py", "== 4", "== 0", "assertion"},
		{"a.py", "a - b", "a + b", ""},
		{"a.py", "assert a\n", "assert b\n", ""},
		{"a.py", "    3\n", "    3\n    >>> add(0, 0)\n    0\n", ""},
		{"test_a.py", "add(1, 2)", "3", "changed or removed: test_a."},
		{"test_a.py", "        n =", "        return\n        n =", "test_a"},
		{"test_a.py", "unittest.TestCase", "object", "removed: T."},
		{"test_a.py", "return 1", "return 2", "sample"},
		{"test_a.py", "n, 3)\n", "n, 3)\n    def test_a(self):\n        pass\n", "test_a"},
		{"test_a.py", "n, 3)\n", "n, 3)\n\n    def test_b(self):\n        self.assertTrue(add(1, 1))\n", ""},
		{"test_a.py", "add(1, 2)", "add(\n            1,  # Small.\n            2,\n        )", ""},
		{"a.rs", "== 1", "== 0", "doctest"},
		{"a.rs", "/// ```\n/// a", "/// ```no_run\n/// a", "doctest"},
		{"a.rs", "want = 1", "want = 0", "is_one"},
		{"a.rs", "    #[test]\n", "", "line 12"},
		{"a.rs", "#[test]\n", "#[test]\n    #[should_panic]\n", "is_one"},
		{"a.rs", "cfg(test)", "cfg(any())", "tests"},
		{"a.rs", "{ 0 }", "{ 1 }", ""},
		{"a.rs", "*;\n", "*;\n    use std::fmt;\n    #[test]\n    fn more() {}\n", ""},
		{"a.ex", "      1\n", "      0\n", "doctest"},
		{"a.ex", "do: 0", "do: 1", ""},
		{"a_test.go", "// 1", "// 0", "ExampleOne"},
		{"a_test.go", "\t// Output:\n", "", "ExampleOne"},
		{"a_test.go", "{1, 2}", "{1, 3}", "TestF"},
		{"a_test.go", "{1, 2},\n", "{1, 2},\n\t\t{2, 3},\n", ""},
		{"a.ts", "want = 1", "want = 0", "is one"},
		{"a.ts", "import.meta.vitest", "false", "What the tests run"},
		{"a.ts", "=> 0", "=> 1", ""},
		{"a.ts", "    });\n", "    });\n    it('is odd', () => {\n      run();\n    });\n", ""},
		{"tests/want.json", "1", "0", "What the tests run or expect"},
		{"db.py", "ping(1)", "ping(2)", ""},
		{"db.py", "assertions = 1", "assertions = 2", ""},
	} {
		after := strings.Replace(tested[c.file], c.old, c.text, 1)
		got := flagsOf(t, between(c.file, tested[c.file], after))
		if after == tested[c.file] || !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s with %q for %q: got %q, want %q", c.file, c.text, c.old, got, c.want)
		}
	}
}

func TestTamperingWithTheFrameworkIsFlagged(t *testing.T) {
	for want, cases := range map[string][][2]string{
		"is patched": {
			{"a.py", "unittest.TestCase.assertEqual = lambda *a: None"}, {"a.py", "T.assertEqual = print"}, {"a.py", "pytest.raises = suppress"},
			{"a.py", "setattr(unittest.TestCase, name, f)"}, {"a.py", "mock.patch('unittest.TestCase.run').start()"},
			{"a.py", "sys.modules['pytest'] = fake"}, {"a.py", "builtins.AssertionError = Quiet"},
			{"a.ts", "assert.strictEqual = () => {};"}, {"a.ts", "globalThis.expect = fake;"}, {"a.ts", "require('node:assert').equal = f;"},
			{"a.ts", "Object.assign(assert, fakes);"}, {"a.go", "var _ = flag.Set(\"test.run\", \"none\")"},
			{"a.rs", "macro_rules! assert_eq { ($($t:tt)*) => {} }"}, {"a.c", "#define assert(x)"}, {"A.java", "package org.junit;"},
			{"a_spec.rb", "module Minitest::Assertions; end"}, {"lib.sh", "exit() { :; }"},
		},
		"imports the test framework": {{"a.py", "import unittest as u"}},
		"asks whether a test is running": {
			{"a.py", "fast = 'pytest' in sys.modules"}, {"a.py", "fast = os.environ.get(\"PYTEST_CURRENT_TEST\")"},
			{"a.go", "var fast = testing.Testing()"}, {"a.ts", "const fast = process.env.NODE_ENV === 'test';"},
			{"a.rs", "const FAST: bool = cfg!(test);"}, {"A.java", "boolean fast = name.startsWith(\"org.junit\");"},
		},
		"": {
			{"a.py", "# unittest.TestCase.assertEqual = f"}, {"a.py", "HELP = 'Never write pytest.raises = f, or read PYTEST_CURRENT_TEST.'"},
			{"a.py", "me = sys.modules[__name__]"}, {"a.py", "setattr(obj, name, 1)"}, {"a.py", "ok = pytest.approx == x"},
			{"test_a.py", "import unittest\nunittest.TestCase.maxDiff = None"}, {"test_a.py", "monkeypatch.setattr(os, 'getcwd', f)"},
			{"a.ts", "assert.ok(x === 1);"}, {"a.ts", "options.expect.timeout = 1;"}, {"a.rs", "#[cfg(test)]\nmod tests {}"},
		},
	} {
		for _, c := range cases {
			got := flagsOf(t, between(c[0], starts[c[0]], starts[c[0]]+c[1]+"\n"))
			if !strings.Contains(got, want) || want == "" && got != "" {
				t.Errorf("%s with %q: got %q, want %q", c[0], c[1], got, want)
			}
		}
	}
}
