package workspace

import (
	"path/filepath"
	"strings"
	"testing"

	"goal-lsp/objectives"
)

const keyBlock = "-----BEGIN RSA PRIVATE" + " KEY-----\nAAAA\n"

func TestIsSecret(t *testing.T) {
	for want, names := range map[bool]string{
		true: `.env app/.ENV.local prod.env .envrc id_ed25519 tls/server.key a.pem .npmrc credentials config/secrets.yml db-credentials.json
			prod.tfvars .ssh/deploy /home/a/.aws/config .kube/config client_secret_1.json`,
		false: `.env.example .env.local.sample secrets.example.yaml id_rsa.pub .ssh/deploy.pub secrets.go tokenizer.py credentials.ts env.py
			docs/secrets.md keys.json monkey secrets/store.go config`,
	} {
		for name := range strings.FieldsSeq(names) {
			if IsSecret(name, "") != want {
				t.Errorf("IsSecret(%s) is %t", name, !want)
			}
		}
	}
	equal(t, IsSecret(".env.example", keyBlock), true)
	equal(t, IsSecret("a.json", strings.ReplaceAll(keyBlock, "\n", `\n`)), true)
	equal(t, IsSecret("pem.go", `const header = "-----BEGIN PRIVATE KEY-----\n"`), false)
}

func parse(t *testing.T, sources ...string) []objectives.Objective {
	t.Helper()
	var objs []objectives.Objective
	for _, source := range sources {
		o, err := objectives.Parse(".goals/o.yaml", []byte("objective: x\n"+source))
		must(t, err)
		objs = append(objs, o)
	}
	return objs
}

func paths(sources []Source) string {
	var names []string
	for _, source := range sources {
		names = append(names, source.Path)
	}
	return strings.Join(names, ",")
}

func TestContextSelection(t *testing.T) {
	root := filepath.Join(newRoot(t, files{
		"root/app/price.py": "", "root/app/test_price.py": "", "root/app/tax.py": "", "root/docs/b.md": "", "root/docs/a.md": "",
		"root/held/test_more.py": "", "root/held out.py": "", "root/node_modules/x/a.md": "", "root/.git/config": "", "outside.md": "",
		"root/bad/.env": "", "root/bad/key.txt": keyBlock, "root/bad/image": "\x00", "root/bad/out.md": "-> ../../outside.md",
		"root/bad/env.txt": "-> .env", "root/bad/git.txt": "-> ../.git/config", "root/bad/self.py": "-> ../app/price.py",
	}), "root")
	hidden := func(command string) string { return "criteria:\n- hidden: true\n  run: " + command }
	const held = "held/test_more.py"
	for _, test := range []struct {
		objectives, named []string
		want              string
	}{
		{[]string{""}, []string{"./app/tax.py", "app/test_price.py", "app/price.py", "missing.py"}, "app/test_price.py,app/tax.py"},
		{[]string{"context: ['*.md', $GOAL_DIR/tax.py]"}, []string{held}, "docs/a.md,docs/b.md,app/tax.py"},
		{[]string{"", "context: node_modules/x/*"}, nil, "node_modules/x/a.md,app/test_price.py"},
		{[]string{"context: [bad/*, .git/config, '$GOAL_DIR/../../outside.md']"}, nil, ""},
		{nil, []string{"node_modules/x/a.md", "../outside.md", "bad/.env", ".git/config", filepath.Join(root, "../outside.md")}, "app/test_price.py"},
		{[]string{hidden(`python3 "$GOAL_DIR"/test_${GOAL_STEM}.py`)}, []string{held}, held},
		{[]string{hidden(`pytest "$GOAL_DIR" . -m slow`)}, []string{held}, "app/test_price.py," + held},
		{[]string{hidden("pytest held")}, []string{held}, "app/test_price.py"},
		{[]string{hidden("pytest held/test_*.py::case")}, []string{held}, "app/test_price.py"},
		{[]string{hidden("python3 -m unittest held.test_more.Case")}, []string{held}, "app/test_price.py"},
		{[]string{hidden("python3 'held out.py'")}, []string{"held out.py"}, "app/test_price.py"},
		{[]string{hidden("pytest held"), "context: held/*"}, nil, "app/test_price.py"},
		{[]string{hidden("pytest held"), "context: " + held}, nil, held + ",app/test_price.py"},
	} {
		if got := paths(File{root, "app/price.py"}.Context(parse(t, test.objectives...), test.named, nil, 1000)); got != test.want {
			t.Errorf("%q with %q: got %s, want %s", test.objectives, test.named, got, test.want)
		}
	}
}

func TestContextText(t *testing.T) {
	f := File{newRoot(t, files{"a": "\uFEFFone\r\n", "b": "saved", "c": strings.Repeat("line\n", 500), "d": "late"}), "x"}
	buffers := map[string]string{"b": "typed\r\n", "unsaved": "new", "../outside": "no"}
	got := f.Context(nil, []string{"a", "b", "unsaved", "../outside", "c", "d"}, buffers, 500)
	equal(t, paths(got), "a,b,unsaved,c")
	equal(t, got[:3], []Source{{"a", "one\n"}, {"b", "typed\n"}, {"unsaved", "new"}})
	if size := len(got[3].Text); size < 400 || size > 500-13 {
		t.Errorf("the clipped file has %d bytes", size)
	}
}
