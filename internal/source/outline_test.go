package source

import (
	"strings"
	"testing"
)

// Each line of a sample ends with "«" and the name that Enclosing must give it, unless that is empty.
var samples = map[string]string{
	"cart.go": `package cart
import "fmt"
const limit = 3 «limit
var (
	a = 1 «a
	b = []int{ «b
		2, «b
	} «b
)
// Cart holds items. «Cart
type Cart struct { «Cart
	items []int «Cart
} «Cart
func (c *Cart[T]) Total( «Cart.Total
	tax int, «Cart.Total
) int { «Cart.Total
var sum = "}" «Cart.Total
return sum «Cart.Total
} «Cart.Total

func free() {} «free`,
	"cart.py": `import os
LIMIT: int = { «LIMIT
"a": 1, «LIMIT
} «LIMIT
class Cart(Base): «Cart
    @cached( «Cart.total
        size=1, «Cart.total
    ) «Cart.total
    async def total( «Cart.total
        self, «Cart.total
    ): «Cart.total
        x = """ «Cart.total
def no(): «Cart.total
""" «Cart.total
        def inner(): «Cart.total.inner
            pass «Cart.total.inner
        return x «Cart.total

print(1)`,
	"cart.ts": `import { a } from "b";
export const add = async ( «add
  a: number, «add
): Promise<number> => «add
  a + 1; «add
const LIMIT = 3 «LIMIT
export default class Cart extends Base { «Cart
  @memo() «Cart.total
  async total(tax = f(1)): number { «Cart.total
    if (tax) { «Cart.total
      call(tax); «Cart.total
    } «Cart.total
  } «Cart.total
  onClick = (e) => { «Cart.onClick
  }; «Cart.onClick
} «Cart
describe("cart", () => { «cart
  it('adds', function () { «cart.adds
  }); «cart.adds
}); «cart
run();`,
	"cart.rs": `use std::fmt;
static mut COUNT: u32 = 0; «COUNT
impl<'a, T: Clone> fmt::Display for Cart<'a, T> { «Cart
    #[inline] «Cart.fmt
    pub(crate) fn fmt<U>(&self) -> U «Cart.fmt
    where «Cart.fmt
        U: Default, «Cart.fmt
    { «Cart.fmt
        let x = '{'; «Cart.fmt
    } «Cart.fmt
} «Cart
#[cfg(test)] «tests
mod tests { «tests
    #[test] «tests.adds
    fn adds() {} «tests.adds
} «tests`,
	"cart.cpp": `#include <stdio.h>
#define MAX 3 «MAX
static const char *names[] = { «names
  "a", «names
}; «names
static struct item * «find
find(int a, «find
     int b) «find
{ «find
  for (;;) { «find
    int x = g(a); «find
  } «find
} «find
struct item *first(void) { return 0; } «first
namespace shop { «shop
int Cart::total() const { «shop.Cart::total
} «shop.Cart::total
} «shop
TEST(Cart, Adds) { «Cart Adds
} «Cart Adds`,
	"Cart.java": `package shop;
public class Cart «Cart
    extends Base { «Cart
  private static final int LIMIT = 3; «Cart.LIMIT
  @Override «Cart.total
  public Map<String, Integer> total(int a) «Cart.total
      throws IOException { «Cart.total
    synchronized (this) { «Cart.total
      int b = f(a); «Cart.total
    } «Cart.total
  } «Cart.total
  @Test void adds() {} «Cart.adds
} «Cart`,
	"cart.rb": `require "x"
module Shop «Shop
  LIMIT = 3 «Shop.LIMIT
  class Cart < Base «Shop.Cart
    def self.empty? «Shop.Cart.empty?
      x = 1 «Shop.Cart.empty?
    rescue Error «Shop.Cart.empty?
    end «Shop.Cart.empty?
  end «Shop.Cart
end «Shop`,
	"cart.sh": `set -e
export LIMIT=3 «LIMIT
total() { «total
case $1 in «total
a) x=${#1} ;; «total
esac «total
} «total
function other { «other
  : «other
} «other
total 1`,
	"cart.ex": `defmodule Cart do «defmodule Cart do
  def total(a) do «defmodule Cart do.def total
    a «defmodule Cart do.def total
  end «defmodule Cart do.def total
end «defmodule Cart do`,
	"cart.toml": "top = 1\n[tool.ruff] «tool.ruff\nline = 1 «tool.ruff",
	"cart.md":   "intro\n# Cart «Cart\n## Use  it ## «Cart.Use it\n``` «Cart.Use it\n# no «Cart.Use it\n``` «Cart.Use it\n «Cart\nMore «Cart.More\n---- «Cart.More",
	"cart.yaml": `jobs: «jobs
  "test": «jobs.test
    steps: «jobs.test.steps
    - run: | «jobs.test.steps.run
        no: key «jobs.test.steps.run
      name: x «jobs.test.steps.name
    - plain «jobs.test.steps
on: push «on`,
	"cart.json": `{
"a": { «a
"b:": [ «a.b:
{"c": 1, "d": 2}, «a.b:.c
3 «a.b:
] «a.b:
}, «a
"e": {"f": 1} «e
}`,
}

func TestEnclosing(t *testing.T) {
	for file, sample := range samples {
		var clean strings.Builder
		var want []string
		for line := range strings.SplitSeq(sample, "\n") {
			code, name, _ := strings.Cut(line, " «")
			clean.WriteString(code + "\n")
			want = append(want, name)
		}
		enclosing := Enclosing(file, clean.String())
		for i, name := range want {
			if got := enclosing(i + 1); got != name {
				t.Errorf("%s:%d is in %q, want %q", file, i+1, got, name)
			}
		}
		if got := enclosing(0) + enclosing(len(want)+1); got != "" {
			t.Errorf("%s: a line outside the text is in %q", file, got)
		}
	}
}

func FuzzOutlineStaysInsideTheText(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample)
		f.Add(sample[len(sample)/2:])
	}
	f.Fuzz(func(t *testing.T, clean string) {
		for lang := range Language(len(syntaxes)) {
			lines := Scan(clean, lang)
			Doctests(lines, lang)
			for _, d := range Outline(lines, lang) {
				if d.First < 1 || d.First > d.Header || d.Header > d.Last || d.Last > len(lines) {
					t.Errorf("language %d: %+v does not fit %d lines", lang, d, len(lines))
				}
			}
		}
	})
}

func BenchmarkEnclosing(b *testing.B) {
	for file, sample := range samples {
		clean := strings.Repeat(sample+"\n", 1<<20/len(sample))
		b.Run(file, func(b *testing.B) {
			b.SetBytes(int64(len(clean)))
			for b.Loop() {
				Enclosing(file, clean)
			}
		})
	}
}

func TestHoldsTests(t *testing.T) {
	for file := range strings.FieldsSeq(`a_test.go test_a.py conftest.py pkg/tests/data.json a.spec.ts src/test/java/A.java CartTest.kt
		a_spec.rb a_test.exs __tests__/a.js Shop.Tests/A.cs jest.config.js t/a.t src/tests.rs`) {
		if !HoldsTests(file, "") {
			t.Errorf("%s holds no tests", file)
		}
	}
	for _, c := range []struct {
		file, clean string
		want        bool
	}{
		{"a.py", "def f():\n    \"\"\"\n    >>> f()\n    1\n    \"\"\"\n", true},
		{"a.py", "def test_f():\n    assert f()\n", true},
		{"a.rs", "#[cfg(test)]\nmod tests {}\n", true},
		{"a.rs", "/// ```\n/// f();\n/// ```\nfn f() {}\n", true},
		{"a.ex", "@doc \"\"\"\n  iex> f()\n  1\n\"\"\"\n", true},
		{"a.ts", "if (import.meta.vitest) {}\n", true},
		{"a.rs", "/// ```text\n/// a\n/// ```\nfn f() {}\n", false},
		{"a.go", "// It takes a *testing.T.\nvar s = `\n@Test\n`\n", false},
		{"latest.py", "def contest():\n    pass\n", false},
		{"attest/Contest.java", "", false},
		{"a.js", "re.test('a');\n", false},
	} {
		if got := HoldsTests(c.file, c.clean); got != c.want {
			t.Errorf("HoldsTests(%s, %q) = %v", c.file, c.clean, got)
		}
	}
}
