package tools

import (
	"context"
	"errors"
	"strings"
)

// LoaderName is the name of the tool that loads rare ones.
const LoaderName = "load_tools"

type loadArgs struct {
	Names []string `json:"names"`
}

// Loader returns a tool that lists rare tools by name alone, and lets a model ask for the ones that it needs.
func Loader(loadable []Tool) Tool {
	shelf := Dispatcher{Tools: loadable}
	names := make([]string, len(loadable))
	for i, tool := range loadable {
		names[i] = tool.Name
	}
	return New(LoaderName, Read, "Load more tools, to call them next: "+strings.Join(names, ", ")+".",
		func(_ context.Context, _ *Env, args loadArgs) (Result, error) {
			var loaded []string
			for _, name := range args.Names {
				tool, err := shelf.Find(name)
				if err != nil {
					return Result{}, err
				}
				loaded = append(loaded, tool.Name)
			}
			if loaded == nil {
				return Result{}, errors.New("names is empty; choose from: " + strings.Join(names, ", "))
			}
			return Result{Loaded: loaded, Summary: "Loaded " + strings.Join(loaded, ", "), Value: map[string]any{"loaded": loaded}}, nil
		})
}
