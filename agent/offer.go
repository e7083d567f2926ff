package agent

import (
	"slices"

	"wick/agent/llm"
	"wick/tools"
)

// contextTools are offered when a chip was not sent whole, and are of no use otherwise.
var contextTools = []string{tools.ListContextName, tools.ResolveContextName}

// loadable returns the rare tools that the model may ask for.
func loadable(dispatcher *tools.Dispatcher) []tools.Tool {
	return slices.DeleteFunc(slices.Clone(dispatcher.Tools), func(tool tools.Tool) bool {
		return !tool.Rare || dispatcher.Permission(tool) == tools.Off || slices.Contains(contextTools, tool.Name)
	})
}

// narrow returns a dispatcher of an agent's tools, with a loader for the rare ones.
func narrow(all *tools.Dispatcher, whitelist []string, extra ...tools.Tool) (*tools.Dispatcher, error) {
	dispatcher, err := all.Narrow(whitelist, extra...)
	if err != nil || len(loadable(dispatcher)) == 0 {
		return dispatcher, err
	}
	return dispatcher.Narrow(nil, tools.Loader(loadable(dispatcher)))
}

// rareOffered returns the rare tools in the order in which they were asked for.
func (l *loop) rareOffered() (offered []tools.Tool) {
	for _, name := range slices.Concat(l.standing, l.turn.Wanted) {
		// An earlier message may have used a tool that this agent lacks.
		if tool, err := l.dispatcher.Find(name); err == nil && tool.Rare && !holds(offered, tool) {
			offered = append(offered, tool)
		}
	}
	return offered
}

func holds(list []tools.Tool, tool tools.Tool) bool {
	return slices.ContainsFunc(list, func(other tools.Tool) bool { return other.Name == tool.Name })
}

// offered returns the common tools, then the loader while anything is left to load, then the rare ones
// that were asked for. New ones go last, since servers cache a request by its beginning.
func (l *loop) offered() (offered []llm.Tool) {
	rare := l.rareOffered()
	allLoaded := !slices.ContainsFunc(loadable(l.dispatcher), func(tool tools.Tool) bool { return !holds(rare, tool) })
	common := slices.DeleteFunc(slices.Clone(l.dispatcher.Tools), func(tool tools.Tool) bool {
		return tool.Rare || tool.Name == tools.LoaderName && allLoaded
	})
	for _, tool := range append(common, rare...) {
		if l.dispatcher.Permission(tool) != tools.Off {
			offered = append(offered, llm.Tool{Name: tool.Name, Description: tool.Description, Schema: tool.Schema.JSON()})
		}
	}
	return offered
}
