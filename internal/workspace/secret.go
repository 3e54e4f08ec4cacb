package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// secretName matches the lower-case base name of a secret.
var secretName = lazyregexp.New(`^(?:` + strings.Join([]string{
	`\.env[._-].*|.*\.env|\.envrc|\.dev\.vars`,
	`[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|dockercfg|s3cfg|vault-token)|kubeconfig`,
	`id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?`,
	`.*\.(?:pem|key|p8|p12|pfx|jks|keystore|kdbx|ppk|tfvars|tfvars\.json|tfstate|tfstate\.backup)`,
	`(?:.*[._-])?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|cfg|conf|properties|txt|csv|xml))?`,
	`(?:client_secret|service[_-]account|serviceaccountkey).*\.json`,
}, "|") + `)$`)

// secretPlace matches the lower-case path of a secret that is known by its folder.
var secretPlace = lazyregexp.New(`(?:^|/)\.(?:(?:ssh|gnupg|aws)/|(?:kube/config|docker/config\.json)$)`)

// publicMarks are the parts of a name, between dots, that mark a template or the public half of a key.
var publicMarks = []string{"example", "sample", "template", "dist", "pub"}

// privateKey needs a line break after the header, so that code which only mentions the header is not a secret.
// The break may be escaped, as in a service account's JSON.
var privateKey = lazyregexp.New(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\r?\n|(?:\\r)?\\n[A-Za-z0-9+/])`)

// IsSecret reports whether a file looks, by its name or its content, like one that must not reach a model.
func IsSecret(name, content string) bool {
	name = strings.ToLower(filepath.ToSlash(name))
	isPublic := slices.ContainsFunc(strings.Split(path.Base(name), ".")[1:], func(part string) bool {
		return slices.Contains(publicMarks, part)
	})
	hasSecretName := secretName.MatchString(path.Base(name)) || secretPlace.MatchString(name)
	return hasSecretName && !isPublic || privateKey.MatchString(content)
}
