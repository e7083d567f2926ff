package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/shopspring/decimal"

	"wick/internal/spelling"
)

// conform accepts the harmless slips that models make: null for an omitted argument, a quoted
// number or object, one item for a list, a name or choice in another case. It never guesses a value.
func conform(value any, schema *jsonschema.Schema, name string) (any, error) {
	if text, quoted := value.(string); quoted && (schema.Type == "object" || schema.Type == "array") {
		var inner any
		if readExactly([]byte(text), &inner) {
			value = inner
		}
	}
	if schema.Type == "array" && schema.Items != nil {
		return conformList(value, schema.Items, name)
	}
	switch value := value.(type) {
	case map[string]any:
		return conformObject(value, schema)
	case json.Number:
		if schema.Type != "" {
			return conformText(value.String(), schema, name)
		}
	case string:
		return conformText(value, schema, name)
	}
	return value, nil
}

func conformList(value any, item *jsonschema.Schema, name string) (_ any, err error) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for i := 0; i < len(list) && err == nil; i++ {
		list[i], err = conform(list[i], item, name)
	}
	return list, err
}

func conformObject(object map[string]any, schema *jsonschema.Schema) (any, error) {
	if schema.Properties == nil {
		return object, nil
	}
	clean := map[string]any{}
	for _, typed := range slices.Sorted(maps.Keys(object)) {
		i := slices.IndexFunc(schema.PropertyOrder, func(name string) bool { return spelling.Key(name) == spelling.Key(typed) })
		if open := schema.AdditionalProperties; i < 0 && open != nil && open.Not == nil {
			clean[typed] = object[typed] // another program's schema can allow any name
			continue
		}
		if i < 0 {
			return nil, fmt.Errorf("there is no argument %.40q", typed)
		}
		name, value := schema.PropertyOrder[i], object[typed]
		property := schema.Properties[name]
		if (value == nil || value == "" && !takesFreeText(property)) && (property.Type != "" || !slices.Contains(schema.Required, name)) {
			continue
		}
		if _, given := clean[name]; given {
			return nil, errors.New(name + " is given twice")
		}
		var err error
		if clean[name], err = conform(value, property, name); err != nil {
			return nil, err
		}
	}
	for _, name := range schema.Required {
		if _, given := clean[name]; !given {
			return nil, errors.New(name + " is missing")
		}
	}
	return clean, nil
}

func takesFreeText(schema *jsonschema.Schema) bool {
	return schema.Type == "string" && len(schema.Enum) == 0
}

// The exponent is short, so that writing the number out in full stays cheap.
var plainNumber = regexp.MustCompile(`^[-+]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][-+]?\d{1,3})?$`)

func conformText(text string, schema *jsonschema.Schema, name string) (any, error) {
	switch trimmed := strings.TrimSpace(text); {
	case schema.Type == "number" || schema.Type == "integer":
		if !plainNumber.MatchString(trimmed) {
			return nil, fmt.Errorf("%s must be one plain number, not %.40q", name, text)
		}
		number, err := decimal.NewFromString(trimmed)
		return json.Number(number.String()), err
	case schema.Type == "boolean":
		if truth, known := truths[strings.ToLower(trimmed)]; known {
			return truth, nil
		}
	case len(schema.Enum) > 0:
		choices := choicesOf(schema)
		if i := indexOfChoice(choices, text); i >= 0 {
			return choices[i], nil
		}
		return nil, spelling.Unknown(name, text, choices)
	}
	return text, nil
}

func indexOfChoice(choices []string, typed string) int {
	return slices.IndexFunc(choices, func(choice string) bool { return spelling.Key(choice) == spelling.Key(typed) })
}

var truths = map[string]bool{"true": true, "on": true, "yes": true, "false": false, "off": false, "no": false}
