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
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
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

// Decode checks raw against the schema and fills into. Numbers keep every digit. Its errors tell a model what to correct.
func (s Schema) Decode(raw []byte, into any) error {
	if len(raw) > MaxBytes {
		return fmt.Errorf("the arguments are over %d MB; send less", MaxBytes>>20)
	}
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	var object map[string]any
	if !readExactly(raw, &object) {
		return fmt.Errorf("the arguments are not a complete JSON object; expected {%s}", s.Usage())
	}
	clean, err := s.check(object)
	if err == nil {
		err = readInto(clean, into)
	}
	if err != nil {
		return fmt.Errorf("%s; expected {%s}", validatorPath.ReplaceAllString(err.Error(), ""), s.Usage())
	}
	return nil
}

var validatorPath = regexp.MustCompile(`validating (root: |/properties/)`)

// check returns the arguments as JSON that fits the schema.
func (s Schema) check(object map[string]any) ([]byte, error) {
	value, err := conform(object, s.JSON(), "")
	if err != nil {
		return nil, err
	}
	clean, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var plain any // the validator knows numbers only as floats
	if err := readInto(clean, &plain); err != nil {
		return nil, err
	}
	return clean, s.resolved().Validate(plain)
}

func readInto(clean []byte, into any) error {
	err := json.Unmarshal(clean, into)
	if wrong, found := errors.AsType[*json.UnmarshalTypeError](err); found {
		return fmt.Errorf("the %.40s is out of range", wrong.Value)
	}
	return err
}

// readExactly reads one whole JSON value, keeping numbers as they were written.
func readExactly(raw []byte, into any) bool {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return json.Valid(raw) && decoder.Decode(into) == nil
}
