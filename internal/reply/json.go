package reply

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"

	"goal-lsp/internal/lazyregexp"
)

// An object is a JSON object with its keys in lower case.
type object map[string]json.RawMessage

// parseObject refuses a repeated key, of which json.Unmarshal would keep the last.
func parseObject(raw json.RawMessage) (object, bool) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, false
	}
	fields := object{}
	for decoder.More() {
		token, err := decoder.Token()
		key, _ := token.(string)
		key = strings.ToLower(key)
		var value json.RawMessage
		if err != nil || fields[key] != nil || decoder.Decode(&value) != nil {
			return nil, false
		}
		fields[key] = value
	}
	return fields, true
}

// field returns the value of key, if it is a T and not null.
func field[T any](o object, key string) (value T, ok bool) {
	var p *T
	if json.Unmarshal(o[key], &p) != nil || p == nil {
		return value, false
	}
	return *p, true
}

// text returns the string at key, trimmed, or "".
func (o object) text(key string) string {
	s, _ := field[string](o, key)
	return strings.TrimSpace(s)
}

var jsonStart = lazyregexp.New(`\{\s*"|\[\s*\{`)

// scanJSON offers take each outermost JSON object, or array of objects, in a
// reply. It reports false if answerKey occurs in anything that was not taken:
// the real answer may be the broken one, and what was taken only a quotation.
func scanJSON(reply string, answerKey *lazyregexp.Regexp, take func(json.RawMessage) bool) bool {
	var rest strings.Builder
	for reply = Prose(reply); ; {
		start := jsonStart.FindStringIndex(reply)
		if start == nil {
			return !answerKey.MatchString(rest.String() + reply)
		}
		rest.WriteString(reply[:start[0]])
		reply = reply[start[0]:]

		var value json.RawMessage
		err := json.NewDecoder(strings.NewReader(reply)).Decode(&value)
		length := len(value)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			length = max(int(syntax.Offset)-1, 1)
		} else if err != nil {
			length = len(reply)
		}
		if err != nil || !take(value) {
			rest.WriteString(reply[:length])
		}
		reply = reply[length:]
	}
}
