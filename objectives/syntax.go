package objectives

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"goal-lsp/internal/text"
)

const maxFileBytes = 256 << 10

// The tags of the YAML scalars that the parser tells apart.
const (
	stringTag = "!!str"
	boolTag   = "!!bool"
	floatTag  = "!!float"
	nullTag   = "!!null"
)

// top is the place of a mistake that concerns the whole file.
var top = &yaml.Node{Line: 1, Column: 1}

// tree reads YAML or JSON into nodes with no aliases left. It returns nil once it has reported why it cannot.
func (p *parser) tree(data []byte) *yaml.Node {
	if len(data) > maxFileBytes {
		p.report(top, "an objective may be at most %d KiB; split it, or move long text into a context file", maxFileBytes>>10)
		return nil
	}
	// Not all JSON is YAML: surrogate pairs, some tabs and raw control characters are not.
	if source := bytes.TrimPrefix(data, []byte("\uFEFF")); utf8.Valid(source) && json.Valid(source) {
		reader := jsonReader{source: source, decoder: json.NewDecoder(bytes.NewReader(source)), line: 1, column: 1}
		reader.decoder.UseNumber()
		return reader.value()
	}
	documents, err := loadDocuments(data)
	if line := foreignLine(data); err != nil && line > 0 {
		p.report(&yaml.Node{Line: line}, "this file is not UTF-8; save it with the encoding UTF-8")
		return nil
	}
	if syntax, ok := errors.AsType[*yaml.LoadError](err); ok {
		p.report(&yaml.Node{Line: syntax.Mark.Line, Column: syntax.Mark.Column}, "invalid YAML: %s", cmp.Or(
			text.PasteDamage(string(data), syntax.Mark.Line),
			syntax.Message+"; check the indentation, and put patterns, globs and commands in single quotes"))
		return nil
	}
	switch room := 8 * maxFileBytes; {
	case err != nil:
		p.report(top, "invalid YAML: %v", err)
	case len(documents) == 0:
		return &yaml.Node{Kind: yaml.MappingNode}
	case len(documents) > 1:
		p.report(documents[1], "a file holds one objective; move this one to a file of its own")
	case !expandAliases(documents[0], &room):
		p.report(top, "aliases make this objective too large; write the values out")
	default:
		return documents[0]
	}
	return nil
}

// foreignLine gives the first line that is not UTF-8, or 0. UTF-16 with a byte order mark is YAML, and so has none.
func foreignLine(data []byte) int {
	isUTF32 := bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00"))
	if !isUTF32 && (bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))) {
		return 0
	}
	if len(data) > 3 && (data[0] == 0 && data[2] == 0 || data[1] == 0 && data[3] == 0) {
		return 1
	}
	return 1 + slices.IndexFunc(bytes.Split(data, []byte("\n")), func(line []byte) bool { return !utf8.Valid(line) })
}

// loadDocuments returns the top node of each document that is not empty.
func loadDocuments(data []byte) ([]*yaml.Node, error) {
	loader, err := yaml.NewLoader(bytes.NewReader(data))
	var documents []*yaml.Node
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); len(document.Content) > 0 && !isNull(document.Content[0]) {
			documents = append(documents, document.Content[0])
		}
	}
	if errors.Is(err, io.EOF) {
		return documents, nil
	}
	return nil, err
}

// expandAliases replaces aliases by their targets, and reports whether the result fits in the room.
func expandAliases(node *yaml.Node, room *int) bool {
	const nodeCost = 8
	*room -= nodeCost + len(node.Value)
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if *room < 0 || !expandAliases(node.Content[i], room) {
			return false
		}
	}
	return *room >= 0
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == nullTag }

// A jsonReader turns valid JSON into YAML nodes that know their place.
type jsonReader struct {
	source               []byte
	decoder              *json.Decoder
	offset, line, column int
}

func (r *jsonReader) value() *yaml.Node {
	r.advance()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line, Column: r.column}
	token, _ := r.decoder.Token()
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.decoder.More() {
			node.Content = append(node.Content, r.value())
		}
		_, _ = r.decoder.Token() // The closing bracket.
	case string:
		node.Tag, node.Value, node.Style = stringTag, token, yaml.DoubleQuotedStyle
	case bool:
		node.Tag, node.Value = boolTag, strconv.FormatBool(token)
	case json.Number:
		node.Tag, node.Value = floatTag, token.String()
	default:
		node.Tag = nullTag
	}
	return node
}

// advance moves the place to the start of the next token.
func (r *jsonReader) advance() {
	end := int(r.decoder.InputOffset())
	for ; r.offset < end || strings.IndexByte(" \t\r\n,:", r.source[r.offset]) >= 0; r.offset++ {
		if b := r.source[r.offset]; b == '\n' {
			r.line, r.column = r.line+1, 1
		} else if utf8.RuneStart(b) {
			r.column++
		}
	}
}
