package variables

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"wick/internal/excerpt"
	"wick/internal/research"
	"wick/internal/research/briefing"
)

const (
	headlines     = 5
	listedStories = 20
)

type stories = briefing.List[research.Story]

var newsVariable = Definition{
	Name: "news", Label: "News", Icon: "news", Context: true, Argument: "latest, market, company, a symbol or a story's id",
	Description: "The newest headline, with the stories in a chip",
	Suggest: func(context.Context, *Request) []Suggestion {
		return []Suggestion{{"latest", "The newest story on this symbol or its market"}, {"company", "The newest stories on this symbol"}, {"market", "The newest stories on its market"}}
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		news, err := r.findNews(ctx)
		if err != nil {
			return Value{}, err
		}
		label := cmp.Or(news.Symbol.Name(), news.Market, "All") + " news"
		if len(news.Rows) == 0 {
			return r.researchValue("news", label, news.Header, nil, news), nil
		}
		lead, times := news.Rows[0], []time.Time{news.Rows[0].Time, news.Rows[len(news.Rows)-1].Time}
		text := "headline, quoted from outside: " + encode(lead.Title)
		if len(news.Rows) == 1 {
			label = "Quoted story “" + excerpt.Clip(lead.Title, 48) + "”"
		} else {
			label = fmt.Sprintf("%s · %d stories", label, len(news.Rows))
			text = label + "; newest " + text
		}
		value := r.researchValue("news", label, news.Header, times, news)
		value.Text, value.Chip.Prose = "["+text+"]", true
		return value, nil
	},
}

func (r *Request) findNews(ctx context.Context) (stories, error) {
	reader, subject := research.In(r.Scope), research.SubjectOf(r.Symbol)
	company, general := research.Filter{Symbol: r.Symbol}, research.Filter{Market: subject.Market}
	if filter, isFilter := research.ParseFilter(r.Arg); isFilter {
		return briefing.News(ctx, reader, filter, listedStories)
	}
	switch arg := strings.ToLower(r.Arg); {
	case research.IsStoryID(arg):
		return briefing.Story(ctx, reader, arg)
	case arg == "market":
		return briefing.News(ctx, reader, general, headlines)
	case arg == "company":
		return briefing.News(ctx, reader, company, headlines)
	case arg == "" || arg == "latest":
		own, err := briefing.News(ctx, reader, company, 1)
		if err != nil {
			return own, err
		}
		other, err := briefing.News(ctx, reader, general, 1)
		if len(own.Rows) > 0 && (len(other.Rows) == 0 || !own.Rows[0].Time.Before(other.Rows[0].Time)) {
			return own, err
		}
		return other, err
	}
	symbol, err := research.Resolve(ctx, r.Scope, r.Arg)
	if err != nil {
		return stories{}, fmt.Errorf("%w; or use latest, market or company", err)
	}
	return briefing.News(ctx, reader, research.Filter{Symbol: symbol}, headlines)
}

var marketNews = Definition{
	Name: "marketNews", Label: "Market news", Icon: "news", Argument: "stocks, crypto or forex",
	Description: "The latest headlines on this symbol's market",
	Suggest: func(context.Context, *Request) (suggestions []Suggestion) {
		for _, name := range research.Markets {
			suggestions = append(suggestions, Suggestion{name, "General news"})
		}
		return suggestions
	},
	Resolve: func(ctx context.Context, r *Request) (Value, error) {
		filter := research.Filter{Market: cmp.Or(strings.ToLower(r.Arg), research.SubjectOf(r.Symbol).Market)}
		news, err := briefing.News(ctx, research.In(r.Scope), filter, headlines)
		for i := range news.Rows {
			news.Rows[i].Body = ""
		}
		return Value{Text: encode(news)}, err
	},
}
