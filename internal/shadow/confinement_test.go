//go:build linux

package shadow

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNetworkIsASetting(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("hello")) }))
	defer server.Close()
	get := `python3 -c 'import http.client as h; c = h.HTTPConnection("` + server.Listener.Addr().String() + `"); c.request("GET", "/"); print(c.getresponse().read().decode())'`
	f := newFixture(t, true, nil)
	if got := f.run(nil, Command{Script: get}); got.ExitCode == 0 || !strings.Contains(got.Hint, "`checks.network: true`") {
		t.Errorf("%+v", got)
	}
	f.prints(nil, `python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); socket.create_connection(s.getsockname())'`, "")
	f.opts.Network = true
	f.reopen()
	f.prints(nil, get, "hello\n")
}

func TestConfinedWritesStayInTheMirrorAndToolCaches(t *testing.T) {
	f := newFixture(t, true, files{"../sibling/a": "a"})
	home, elsewhere := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", filepath.Dir(f.opts.Cache))
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("UV_CACHE_DIR", elsewhere+"/uv")
	t.Setenv("INNER_CACHE", f.root+"/inner")
	f.must(os.MkdirAll(f.opts.Cache+"/locks", 0o700))
	f.must(os.Mkdir(home+"/go", 0o700))
	f.must(os.WriteFile(home+"/go/env", []byte("GOCACHE="+elsewhere+"/go\n"), 0o600))

	f.unchangedBy(func() {
		for _, path := range []string{"../sibling/a", `"$HOME/a"`, `"$XDG_CACHE_HOME/goal-lsp/a"`} {
			if got := f.run(nil, Command{Script: "echo x > " + path}); got.ExitCode == 0 || !strings.Contains(got.Hint, "`checks.confine: false`") {
				t.Errorf("%s: %+v", path, got)
			}
		}
		f.prints(nil, `ls "$XDG_CACHE_HOME/goal-lsp"; touch a "$(mktemp)" "$XDG_CACHE_HOME/a" ~/.cache/a "$UV_CACHE_DIR/a" `+elsewhere+"/go/a", "")
	})
	for _, path := range []string{home + "/.cache/a", elsewhere + "/uv/a", elsewhere + "/go/a"} {
		_, err := os.Stat(path)
		f.must(err)
	}
	if _, err := os.Stat(f.root + "/inner"); err == nil {
		t.Error("a cache folder was created in the real tree")
	}
}

func TestUnconfinedEscapesAreReportedAndNotUndone(t *testing.T) {
	f := newFixture(t, false, files{"changed": "a", "removed": "", "same": "", "../go.work": "beside"})
	f.write(files{"where": f.root})
	got := f.run(nil, Command{Script: `echo x >> ../go.work; cat ../go.work; cd "$(cat where)"; echo b > changed; rm removed; mkdir d; touch d/added`})
	if want := []string{"changed", "d/added", "removed"}; !slices.Equal(got.Escaped, want) || got.Output != "besidex\n" {
		t.Errorf("%+v, want %q escaped", got, want)
	}
	if kept := f.user("cat changed ../go.work"); kept != "b\nbeside" {
		t.Errorf("the real files hold %q", kept)
	}
}

func TestWhyChecksAreNotConfined(t *testing.T) {
	if confined, why := Confinement(Options{}); confined || !strings.Contains(why, "checks.confine") {
		t.Errorf("switched off: %t, %q", confined, why)
	}
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	if why := probe(false); !strings.Contains(why, "install the bubblewrap package") {
		t.Errorf("not installed: %q", why)
	}
	if err := os.WriteFile(bin+"/bwrap", []byte("#!/bin/sh\necho 'bwrap: no permission'; exit 1\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	if why := probe(false); !strings.Contains(why, "(bwrap: no permission)") {
		t.Errorf("refused: %q", why)
	}
}
