package chat

import (
	"context"
	"slices"
	"strings"

	"wick/agent"
	"wick/agent/llm"
	"wick/variables"
	"wick/views/kit"
	"wick/views/look"
	"wick/views/shell"
)

// sight warns of a picture that the main model cannot see. The server's list of models is fetched only once a draft has one.
type sight struct {
	shell   *shell.Shell
	warning *kit.Text
	// asked is the address that models came from, or are on their way from.
	asked  string
	models []llm.Model
}

func newSight(sh *shell.Shell) *sight {
	return &sight{shell: sh, warning: kit.Hidden(kit.Note("").In(look.Accent))}
}

// sync reports whether the warning changed.
func (s *sight) sync(draft agent.Draft) bool {
	if !hasPicture(draft) {
		if s.models == nil {
			s.asked = "" // after a failure, the next picture tries again
		}
		return kit.Show(s.warning, false)
	}
	settings := s.shell.Settings().Model
	if address := settings.Endpoint().BaseURL; address != s.asked {
		s.asked, s.models = address, nil
		shell.Go(s.shell, "", func(ctx context.Context) ([]llm.Model, error) {
			client, err := s.shell.ModelClient(ctx, settings, "")
			if err != nil {
				return nil, err
			}
			return client.Models(ctx)
		}, func(models []llm.Model, _ error) { // without a list, the answer says if the picture was refused
			if address == s.asked {
				s.models = models
			}
		})
	}
	name := settings.MainModel()
	blind := slices.ContainsFunc(s.models, func(model llm.Model) bool { return model.ID == name && model.Vision != nil && !*model.Vision })
	return kit.Any(blind && s.warning.Set(name+" cannot see pictures. Add the chart's data instead, or choose a model that sees in Settings."), kit.Show(s.warning, blind))
}

func hasPicture(draft agent.Draft) bool {
	if slices.ContainsFunc(draft.Chips, func(chip variables.Chip) bool { return chip.Image != nil }) {
		return true
	}
	return strings.Contains(draft.Text, "#") && slices.ContainsFunc(variables.ParseMessage(draft.Text), func(marker variables.Marker) bool {
		return marker.Sign == '#' && strings.EqualFold(marker.Name, "picture")
	})
}
