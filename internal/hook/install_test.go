package hook

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func settingsWith(t *testing.T, agent, content string) Settings {
	t.Helper()
	a, err := Find(agent)
	s := a.InProject(t.TempDir())
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(s.Path), 0o755), os.WriteFile(s.Path, []byte(content), 0o640)); err != nil {
		t.Fatal(err)
	}
	return s
}

func saved(t *testing.T, s Settings) string {
	t.Helper()
	content, err := os.ReadFile(s.Path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func install(t *testing.T, s Settings, wantChange bool) {
	t.Helper()
	if changed, err := s.Install("goal-lsp"); changed != wantChange || err != nil {
		t.Fatalf("install: changed is %v: %v", changed, err)
	}
}

func uninstall(t *testing.T, s Settings) {
	t.Helper()
	if changed, err := s.Uninstall(); !changed || err != nil {
		t.Fatalf("uninstall: changed is %v: %v", changed, err)
	}
}

func TestEachAgentGetsItsEventsAndTenMinutes(t *testing.T) {
	for _, a := range Agents {
		s := a.InProject(t.TempDir())
		install(t, s, true)
		install(t, s, false)
		if got := saved(t, s); len(s.timeouts(start)) != 1 || len(s.timeouts(prompt)) != 1 || s.timeouts(stop)[0] != 10*time.Minute {
			t.Errorf("%s has\n%s", a.Name, got)
		}
		uninstall(t, s)
		if _, err := os.Stat(s.Path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: the file that held only the hook: %v", a.Name, err)
		}
	}
}

func TestInstallIndentsAsTheFileDoes(t *testing.T) {
	s := settingsWith(t, "cursor", "{\n\t\"hooks\": {\n\t\t\"stop\": [\n\t\t\t{\"command\": \"mine\"}\n\t\t],\n"+
		"\t\t\"sessionStart\": [{\"command\": \"/opt/goal-lsp hook\"}], \"beforeSubmitPrompt\": [{\"command\": \"goal-lsp hook\"}]\n\t}\n}\n")
	want := strings.NewReplacer(
		"\"mine\"}", "\"mine\"},\n\t\t\t{\n\t\t\t\t\"command\": \"goal-lsp hook --from cursor\",\n\t\t\t\t\"timeout\": 600,\n\t\t\t\t\"loop_limit\": 8\n\t\t\t}",
		"\t}\n}", "\t},\n\t\"version\": 1\n}",
	).Replace(saved(t, s))
	if install(t, s, true); saved(t, s) != want {
		t.Errorf("got\n%s\nwant\n%s", saved(t, s), want)
	}
}

func TestUninstallGivesBackTheBytesThatInstallFound(t *testing.T) {
	for name, content := range map[string]string{
		"order and numbers": "{\n    \"z\": 1.50,\n    \"a\": \"\\u00e9 <&>\"\n}\n",
		"BOM and CRLF":      "\ufeff{\r\n  \"a\": 1\r\n}",
		"comments":          "// Mine.\n{\n  /* first */\n  \"a\": 1 // last\n  // \"b\": 2\n}\n",
		"other hooks":       "{\n  \"hooks\": {\n    \"AfterAgent\": [\n      {\"hooks\": [{\"command\": \"goal-lsp check\"}]} // mine\n    ],\n    \"BeforeTool\": []\n  }\n}\n",
	} {
		s := settingsWith(t, "gemini", content)
		install(t, s, true)
		if got := saved(t, s); len(s.timeouts(stop)) != 1 || strings.Contains(content, "\r") && strings.Count(got, "\r") != strings.Count(got, "\n") {
			t.Errorf("%s: installed as %q", name, got)
		}
		if uninstall(t, s); saved(t, s) != content {
			t.Errorf("%s: got %q, want %q", name, saved(t, s), content)
		}
	}
}

func TestUninstallKeepsAHookThatSharesItsGroup(t *testing.T) {
	s := settingsWith(t, "claude", `{"hooks":{"Stop":[{"hooks":[{"command":"'/my tools/goal-lsp' hook"},{"command":"say done"}]}]}}`)
	if uninstall(t, s); saved(t, s) != `{"hooks":{"Stop":[{"hooks":[{"command":"say done"}]}]}}` {
		t.Error(saved(t, s))
	}
}

func TestALinkAndItsFilesModeSurvive(t *testing.T) {
	s := settingsWith(t, "claude", "{}")
	target := filepath.Join(t.TempDir(), "dotfile.json")
	if err := errors.Join(os.Rename(s.Path, target), os.Symlink(target, s.Path)); err != nil {
		t.Fatal(err)
	}
	install(t, s, true)
	uninstall(t, s)
	info, err := os.Stat(target)
	if link, _ := os.Readlink(s.Path); err != nil || link != target || info.Mode() != 0o640 {
		t.Errorf("the link leads to %q: %v, %v", link, info, err)
	}
}

func TestBrokenSettingsStayUntouched(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"a\": }":              "line 2",
		"[]":                       "JSON object",
		`{"hooks": []}`:            `"hooks" is not`,
		`{"hooks": {"Stop": "x"}}`: `"Stop" is not`,
		"{} // note":               "Claude Code does not read",
	} {
		s := settingsWith(t, "claude", content)
		if _, err := s.Install("goal-lsp"); err == nil || !strings.Contains(err.Error(), want) || saved(t, s) != content {
			t.Errorf("%q became %q: %v", content, saved(t, s), err)
		}
	}
}
