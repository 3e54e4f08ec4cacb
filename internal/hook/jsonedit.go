package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// An editor adds to one object or array of a document, indented as the document is, and changes no byte that was there.
type editor struct {
	value *hujson.Value
	// margin is the indentation of the line on which the value ends, and step what each level adds.
	margin, step string
}

func newEditor(document *hujson.Value) editor {
	e := editor{value: document, step: "  "}
	if members := document.Value.(*hujson.Object).Members; len(members) > 0 {
		_, indent := cutLastLine(members[0].Name.BeforeExtra)
		e.step = cmp.Or(indent, e.step)
	}
	return e
}

// cutLastLine splits the space and comments between two tokens at their last line break, if only blanks follow it.
func cutLastLine(extra hujson.Extra) (before, indent string) {
	if i := bytes.LastIndexByte(extra, '\n'); i >= 0 && len(bytes.TrimSpace(extra[i:])) == 0 {
		return string(extra[:i]), string(extra[i+1:])
	}
	return string(extra), ""
}

// member returns an object's member, which is added as empty if it is missing, and must be of empty's kind.
func (e editor) member(name, empty string) (editor, error) {
	if e.value.Find("/"+name) == nil {
		e.add(fmt.Sprintf("%s: %s", quoted(name), empty))
	}
	found := e.value.Find("/" + name)
	if found.Value.Kind() != hujson.Kind(empty[0]) {
		return editor{}, fmt.Errorf("%q is not in the form %c…%c", name, empty[0], empty[1])
	}
	return editor{found, e.margin + e.step, e.step}, nil
}

// add appends a member to an object, or an element to an array. It takes our own JSON, which is sound.
func (e editor) add(item string) {
	inner := e.margin + e.step
	// What followed the last item, such as a comment on its line, stays ahead of the new one.
	leadIn := func(closing *hujson.Extra) hujson.Extra {
		before, _ := cutLastLine(*closing)
		if bytes.Contains([]byte(before), []byte("//")) || bytes.ContainsRune(*closing, '\n') || len(*closing) == 0 {
			*closing = hujson.Extra("\n" + e.margin)
		}
		return hujson.Extra(strings.TrimRight(before, " ") + "\n" + inner)
	}
	parse := func(source, margin string) hujson.Value {
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(source), margin, e.step)
		value, _ := hujson.Parse(indented.Bytes())
		return value
	}
	switch container := e.value.Value.(type) {
	case *hujson.Object:
		member := parse("{"+item+"}", e.margin).Value.(*hujson.Object).Members[0]
		member.Name.BeforeExtra = leadIn(&container.AfterExtra)
		container.Members = append(container.Members, member)
	case *hujson.Array:
		element := parse(item, inner)
		element.BeforeExtra = leadIn(&container.AfterExtra)
		container.Elements = append(container.Elements, element)
	}
}

// remove takes the chosen values out of an object or array, keeps the comments beside them, and reports whether there was any.
func remove(value *hujson.Value, chosen func(*hujson.Value) bool) (removed bool) {
	switch container := value.Value.(type) {
	case *hujson.Object:
		container.Members, removed = without(container.Members, &container.AfterExtra, chosen,
			func(m *hujson.ObjectMember) (*hujson.Extra, *hujson.Value) { return &m.Name.BeforeExtra, &m.Value })
	case *hujson.Array:
		container.Elements, removed = without(container.Elements, &container.AfterExtra, chosen,
			func(v *hujson.Value) (*hujson.Extra, *hujson.Value) { return &v.BeforeExtra, v })
	}
	return removed
}

func without[T any](items []T, closing *hujson.Extra, chosen func(*hujson.Value) bool, parts func(*T) (*hujson.Extra, *hujson.Value)) (kept []T, removed bool) {
	following := closing
	for i := range slices.Backward(items) {
		leadIn, value := parts(&items[i])
		if !chosen(value) {
			following = leadIn
			continue
		}
		comments, _ := cutLastLine(*leadIn)
		if strings.Contains(comments, "//") && !bytes.HasPrefix(*following, []byte("\n")) {
			comments += "\n"
		}
		*following, removed = slices.Concat(hujson.Extra(comments), *following), true
		value.Value = nil
	}
	return slices.DeleteFunc(items, func(item T) bool {
		_, value := parts(&item)
		return value.Value == nil
	}), removed
}

// isEmpty reports whether an object or array holds nothing, not even a comment.
func isEmpty(value *hujson.Value) bool {
	packed := hujson.Value{Value: value.Value}.String()
	return strings.TrimSpace(packed[1:len(packed)-1]) == ""
}
