// Package promises_test holds the whole product to its five promises: never a false "met", never worse,
// never loses work, never unbounded, and a repository cannot authorise itself.
package promises_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"reflect"
	"testing"

	"go.uber.org/goleak"
)

// developerEnv is the environment that the tests were started in, which building the binary needs.
var developerEnv = os.Environ()

// TestMain keeps the developer's keys, models and settings out of the tests, and fails if a server leaves a goroutine behind.
func TestMain(m *testing.M) { goleak.VerifyTestMain(isolated{m}) }

type isolated struct{ *testing.M }

func (m isolated) Run() int {
	home, err := os.MkdirTemp("", "goal-lsp-test")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(home)
	noModel := httptest.NewServer(http.NotFoundHandler())
	defer noModel.Close()
	for name, value := range map[string]string{
		"XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home, "XDG_STATE_HOME": home, "OLLAMA_HOST": noModel.URL, "OPENAI_BASE_URL": noModel.URL,
		"OPENAI_API_KEY": "", "GOAL_MODEL": "", "GOAL_REVIEW_MODEL": "", "GOAL_JUDGE_MODEL": "", "GOAL_DB": "",
	} {
		_ = os.Setenv(name, value) // The names are valid.
	}
	return m.M.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}
