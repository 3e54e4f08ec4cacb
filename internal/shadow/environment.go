package shadow

import (
	"os"
	"slices"
	"strings"
)

// minSecretLength tells keys from the placeholders that local servers take, such as "x" or
// "ollama". Hunting for those inside other text would withhold PATH and garble output.
const minSecretLength = 7

var modelKeys = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "AZURE_API_KEY", "AZURE_OPENAI_AD_TOKEN",
	"AZURE_OPENAI_API_KEY", "AZURE_OPENAI_KEY", "CEREBRAS_API_KEY", "CO_API_KEY", "COHERE_API_KEY", "DASHSCOPE_API_KEY",
	"DEEPINFRA_API_KEY", "DEEPSEEK_API_KEY", "FIREWORKS_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
	"GOOGLE_GENERATIVE_AI_API_KEY", "GROQ_API_KEY", "HF_TOKEN", "HUGGING_FACE_HUB_TOKEN", "LITELLM_API_KEY",
	"MISTRAL_API_KEY", "MOONSHOT_API_KEY", "NVIDIA_API_KEY", "OLLAMA_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_API_KEY",
	"OPENAI_KEY", "OPENROUTER_API_KEY", "PERPLEXITY_API_KEY", "REPLICATE_API_TOKEN", "TOGETHER_API_KEY", "XAI_API_KEY",
	// These are the coding agents' own.
	"AIDER_ANTHROPIC_API_KEY", "AIDER_API_KEY", "AIDER_OPENAI_API_KEY", "ANTHROPIC_FOUNDRY_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN",
	"CODEX_ACCESS_TOKEN", "CODEX_API_KEY", "COPILOT_GITHUB_TOKEN", "CURSOR_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN",
	"OPENCODE_API_KEY", "OPENCODE_AUTH_CONTENT", "OPENCODE_CONFIG_CONTENT",
}

// sharedState names the variables that would make a command use the user's own repository or build output.
var sharedState = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR", "PYTHONPYCACHEPREFIX", "OLDPWD",
}

// Secrets adds, to the configured keys, those of the well-known variables.
func Secrets(configured []string) []string {
	secrets := slices.Clone(configured)
	for _, name := range modelKeys {
		secrets = append(secrets, os.Getenv(name))
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < minSecretLength })
}

// guestEnvironment returns the variables for a guest, which keeps the keys.
func guestEnvironment(extra []string) []string {
	return append(slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(sharedState, strings.ToUpper(name))
	}), extra...)
}

// environment returns the variables for a command, later ones winning, and the values to redact from its output.
func environment(configured, extra []string) (env, secrets []string) {
	secrets = Secrets(configured)
	env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		name = strings.ToUpper(name)
		return slices.Contains(modelKeys, name) || slices.Contains(sharedState, name) ||
			value != "" && slices.Contains(configured, value)
	})
	env = slices.DeleteFunc(slices.Concat(env, []string{"CI=1"}, extra), func(pair string) bool {
		_, value, _ := strings.Cut(pair, "=")
		return slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(value, secret) })
	})
	return env, secrets
}

// lookup returns the value that a command given env would see.
func lookup(env []string, name string) string {
	for _, pair := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}
