package schema

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"wick/internal/spelling"
)

// Field is one argument, for help texts and forms.
type Field struct {
	Name, Description, Type string
	Required                bool
	Choices                 []string
}

// Fields lists the arguments in the order of their struct.
func (s Schema) Fields() []Field {
	root := s.JSON()
	fields := make([]Field, len(root.PropertyOrder))
	for i, name := range root.PropertyOrder {
		property := root.Properties[name]
		fields[i] = Field{name, property.Description, property.Type, slices.Contains(root.Required, name), choicesOf(property)}
	}
	return fields
}

func choicesOf(schema *jsonschema.Schema) (choices []string) {
	for _, choice := range schema.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	return choices
}

// Usage lists the arguments in one line, optional ones with a question mark.
func (s Schema) Usage() string {
	var parts []string
	for _, field := range s.Fields() {
		part := field.Name
		if !field.Required {
			part += "?"
		}
		if len(field.Choices) > 0 {
			part += ": " + strings.Join(field.Choices, "|")
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

// A word is an optional name, then quoted text or a run in which spaces may stand only inside brackets.
var word = regexp.MustCompile(`(?:([\w-]+)=)?(?:"([^"]*)"|((?:\([^)]*\)|\S)+))`)

// FromWords turns a typed line into JSON arguments. The line is a JSON object,
// or values in field order and name=value pairs. Spare words join the last value, if that is text.
func (s Schema) FromWords(line string) ([]byte, error) {
	if line = strings.TrimSpace(line); strings.HasPrefix(line, "{") {
		return []byte(line), nil
	}
	fields, values := s.Fields(), map[string]string{}
	last := -1 // the field that took the latest unnamed word
	for _, match := range word.FindAllStringSubmatch(line, -1) {
		name, value := match[1], match[2]+match[3]
		named := slices.IndexFunc(fields, func(f Field) bool { return spelling.Key(f.Name) == spelling.Key(name) })
		if named < 0 && name != "" {
			value = name + "=" + value // a symbol such as EURUSD=X
		}
		free := slices.IndexFunc(fields, func(f Field) bool { _, given := values[f.Name]; return !given })
		switch {
		case named >= 0:
			values[fields[named].Name] = value
		case free >= 0 && (last < 0 || fields[free].Required || fields[last].complete(values[fields[last].Name], value)):
			values[fields[free].Name], last = value, free
		case last >= 0:
			values[fields[last].Name] += " " + value
		default:
			return nil, fmt.Errorf("%.40q is one argument too many; remove it", value)
		}
	}
	return json.Marshal(values)
}

// complete reports whether the next word cannot belong to a value. Of symbols, only a file's name goes on with a figure.
func (f Field) complete(value, next string) bool {
	figureAfterSymbol := f.Name == "symbol" && strings.IndexAny(next, "0123456789.") == 0 && !strings.HasPrefix(strings.ToLower(value), "file:")
	return f.Type != "string" || indexOfChoice(f.Choices, value) >= 0 || figureAfterSymbol
}
