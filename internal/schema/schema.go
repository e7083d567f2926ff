// Package schema derives a JSON schema from an argument struct and reads
// arguments against it, for tools and commands alike.
//
// A field's `jsonschema` tag is its description, `enum` lists its choices, and
// `omitempty` makes it optional.
package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"wick/internal/spelling"
)

// MaxBytes is the size limit of one call's arguments.
const MaxBytes = 8 << 20

// Schema describes the arguments of one tool or command.
type Schema struct {
	// Built on first use, which keeps reflection out of start-up.
	resolved func() *jsonschema.Resolved
}

// For returns the schema of the struct T.
func For[T any]() Schema {
	return Schema{sync.OnceValue(func() *jsonschema.Resolved {
		derived, err := jsonschema.For[T](nil)
		if err != nil {
			panic(err)
		}
		refine(derived, reflect.TypeFor[T]())
		resolved, err := derived.Resolve(nil)
		if err != nil {
			panic(err)
		}
		return resolved
	})}
}

// JSON returns the schema to send to a model.
func (s Schema) JSON() *jsonschema.Schema { return s.resolved().Schema() }

// refine adds the choices, and drops the "null" types that some model servers refuse.
func refine(schema *jsonschema.Schema, t reflect.Type) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		refine(schema, t.Elem())
	case reflect.Slice:
		if schema.Items != nil {
			refine(schema.Items, t.Elem())
		}
	case reflect.Struct:
		if schema.Properties == nil {
			schema.Properties = map[string]*jsonschema.Schema{}
		}
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			property := schema.Properties[name]
			if property == nil {
				continue
			}
			refine(property, field.Type)
			for choice := range strings.FieldsSeq(field.Tag.Get("enum")) {
				property.Enum = append(property.Enum, choice)
			}
		}
	}
}

// Decode checks raw against the schema and fills into. Its errors tell a model what to correct.
func (s Schema) Decode(raw []byte, into any) error {
	if len(raw) > MaxBytes {
		return fmt.Errorf("the arguments are over %d MB; send less", MaxBytes>>20)
	}
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	var object map[string]any
	if err := json.Unmarshal(raw, &object); err != nil {
		return fmt.Errorf("the arguments are not a complete JSON object; expected {%s}", s.Usage())
	}
	value, err := conform(object, s.JSON(), "")
	if err == nil {
		err = s.resolved().Validate(value)
	}
	if err != nil {
		return fmt.Errorf("%s; expected {%s}", validatorPath.ReplaceAllString(err.Error(), ""), s.Usage())
	}
	clean, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(clean, into)
}

var (
	validatorPath = regexp.MustCompile(`validating (root: |/properties/)`)
	plainNumber   = regexp.MustCompile(`^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

// conform accepts the harmless slips that models make: null for an omitted
// argument, a quoted number, a name or choice in another case. It never guesses a value.
func conform(value any, schema *jsonschema.Schema, name string) (any, error) {
	switch value := value.(type) {
	case map[string]any:
		return conformObject(value, schema)
	case []any:
		if schema.Items != nil {
			var failures []error
			for i := range value {
				var err error
				value[i], err = conform(value[i], schema.Items, name)
				failures = append(failures, err)
			}
			return value, firstOf(failures)
		}
	case string:
		return conformText(value, schema, name)
	}
	return value, nil
}

func firstOf(failures []error) error {
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return failures[i]
	}
	return nil
}

func conformObject(object map[string]any, schema *jsonschema.Schema) (any, error) {
	if schema.Properties == nil {
		return object, nil
	}
	clean := map[string]any{}
	for typed, value := range object {
		i := slices.IndexFunc(schema.PropertyOrder, func(name string) bool { return spelling.Key(name) == spelling.Key(typed) })
		if i < 0 {
			return nil, fmt.Errorf("there is no argument %.40q", typed)
		}
		if name := schema.PropertyOrder[i]; value != nil {
			var err error
			if clean[name], err = conform(value, schema.Properties[name], name); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range schema.Required {
		if _, given := clean[name]; !given {
			return nil, errors.New(name + " is missing")
		}
	}
	return clean, nil
}

func conformText(text string, schema *jsonschema.Schema, name string) (any, error) {
	switch trimmed := strings.TrimSpace(text); {
	case schema.Type == "number" || schema.Type == "integer":
		number, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || !plainNumber.MatchString(trimmed) {
			return nil, fmt.Errorf("%s must be one plain number, not %.40q", name, text)
		}
		return number, nil
	case schema.Type == "boolean":
		if truth, known := truths[strings.ToLower(trimmed)]; known {
			return truth, nil
		}
	case len(schema.Enum) > 0:
		choices := choicesOf(schema)
		for _, choice := range choices {
			if spelling.Key(choice) == spelling.Key(text) {
				return choice, nil
			}
		}
		return nil, spelling.Unknown(name, text, choices)
	}
	return text, nil
}

var truths = map[string]bool{"true": true, "on": true, "yes": true, "false": false, "off": false, "no": false}
