package variables

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"wick/internal/spelling"
)

var today = Definition{
	Name: "today", Label: "Today", Icon: "calendar", Description: "Today's date", Argument: "inIso8601 or inUnixSeconds",
	Suggest: func(context.Context, *Request) []Suggestion {
		return []Suggestion{{"inIso8601", "Date and time in UTC"}, {"inUnixSeconds", "Seconds since 1970"}}
	},
	Resolve: func(_ context.Context, r *Request) (Value, error) {
		switch now := r.Now(); spelling.Key(r.Arg) {
		case "":
			return Value{Text: now.In(r.Zone).Format("Monday 2006-01-02")}, nil
		case "iniso8601":
			return Value{Text: now.UTC().Format(time.RFC3339)}, nil
		case "inunixseconds":
			return Value{Text: strconv.FormatInt(now.Unix(), 10)}, nil
		}
		return Value{}, spelling.Unknown("argument", r.Arg, []string{"inIso8601", "inUnixSeconds"})
	},
}

// inlineTokens is the longest selection that goes into the text itself.
const inlineTokens = 500

var currentText = Definition{
	Name: "currentText", Label: "Selected text", Icon: "text", Description: "The text that you selected",
	Resolve: func(_ context.Context, r *Request) (Value, error) {
		switch {
		case strings.TrimSpace(r.Selection) == "":
			return Value{}, errors.New("no text is selected; select some in a message or in its details first")
		case Tokens(r.Selection) <= inlineTokens:
			return Value{Text: r.Selection}, nil
		}
		label := fmt.Sprintf("Selected text · %d words", len(strings.Fields(r.Selection)))
		content := encode(map[string]string{"text": r.Selection})
		return Value{Text: "[" + label + "]", Chip: &Chip{Label: label, Content: content, Prose: true, AsOf: r.Now()}}, nil
	},
}

var contextSummary = Definition{
	Name: "contextSummary", Label: "Context summary", Icon: "chat", Description: "A list of the attached chips", TemplateOnly: true,
	Resolve: func(_ context.Context, r *Request) (Value, error) {
		list := []map[string]string{}
		for _, chip := range r.Context {
			list = append(list, map[string]string{"contextElementId": chip.ID, "type": chip.Variable, "ref": chip.Label})
		}
		return Value{Text: encode(list)}, nil
	},
}

var contextDetails = Definition{
	Name: "contextDetails", Label: "Context details", Icon: "chat", Description: "The attached chips with their content", TemplateOnly: true,
	Resolve: func(_ context.Context, r *Request) (Value, error) {
		var blocks []string
		for _, chip := range r.Context {
			blocks = append(blocks, chip.Block())
		}
		return Value{Text: strings.Join(blocks, "\n")}, nil
	},
}

// Block returns the chip as the model reads it. It says so if anything was left out.
func (d Delivery) Block() string {
	note := map[Form]string{
		Summarised: "This is a summary. context_ResolveChatContext gives all of it.\n",
		Listed:     "Not included. context_ResolveChatContext gives it.",
	}[d.Form]
	return fmt.Sprintf("<context id=%s ref=%s>\n%s%s\n</context>", encode(d.ID), encode(d.Label), note, d.Body())
}
