// Package sec reads insider trades and the dates of earnings releases from the SEC's EDGAR, without a key.
package sec

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"wick/internal/research"
	"wick/internal/transport"
)

const (
	name = "SEC EDGAR"
	// Each Form 4 takes a request, so only the newest are read.
	maxForms = 30
	day      = 24 * time.Hour
)

type source struct {
	contact    func() string
	archiveURL string
	archive    *transport.Service
	data       *transport.Service
	// listing lets one fetch at a time download a list, which the next then finds stored.
	listing sync.Mutex
}

// New returns the source, on the SEC's hosts or on WICK_SEC_URL and WICK_SEC_DATA_URL.
// The SEC asks callers for an e-mail address, which contact supplies; it may give "".
func New(network *transport.Network, contact func() string) research.Source {
	// The two hosts together allow 10 requests a second, and block for 10 minutes beyond that.
	service := func(address string, rate float64) *transport.Service {
		return network.Service(transport.Config{Name: name, URL: address, Rate: rate, Burst: 1, Cooldown: 10 * time.Minute})
	}
	archiveURL := transport.BaseURL("sec", "https://www.sec.gov")
	return &source{
		contact: contact, archiveURL: archiveURL, archive: service(archiveURL, 6),
		data: service(transport.BaseURL("sec_data", transport.BaseURL("sec", "https://data.sec.gov")), 2),
	}
}

func (*source) Name() string { return name }

func (*source) Covers(kind research.Kind, subject research.Subject) bool {
	return subject.US && (kind == research.Insiders || kind == research.Earnings)
}

func (s *source) Fetch(ctx context.Context, request research.Request) (batch research.Batch, _ error) {
	filings, err := s.filings(ctx, request)
	switch {
	case err != nil:
	case request.Kind == research.Earnings:
		batch.Reports = s.releases(filings)
	default:
		batch.Trades, err = s.trades(ctx, request, filings)
	}
	return batch, err
}

func (s *source) get(ctx context.Context, service *transport.Service, path string) (transport.Reply, error) {
	contact := s.contact()
	reply, err := service.Do(ctx, transport.Request{Path: path, Header: http.Header{"User-Agent": {strings.TrimSpace("Wick " + contact)}}})
	if research.Denied(err) && contact == "" {
		err = &research.KeyError{Advice: "the SEC wants a contact address in place of a key; enter your e-mail address in Settings, or in settings.toml as sec_contact"}
	}
	return reply, err
}

func (s *source) getJSON(ctx context.Context, service *transport.Service, path string, result any) error {
	reply, err := s.get(ctx, service, path)
	if err != nil {
		return err
	}
	return reply.Decode(result)
}

// filing is a Form 4, or an 8-K that announces results.
type filing struct {
	CIK                             int
	Accession, Form, Date, Document string
	Public                          time.Time
}

// path gives the address of the filing's main document. Without its "xsl" folder, a Form 4 comes as XML.
func (f filing) path(document string) string {
	return fmt.Sprintf("/Archives/edgar/data/%d/%s/%s", f.CIK, strings.ReplaceAll(f.Accession, "-", ""), document)
}

// filings returns a company's filings of interest, the newest first, and none if the SEC does not know the ticker.
func (s *source) filings(ctx context.Context, request research.Request) ([]filing, error) {
	s.listing.Lock()
	defer s.listing.Unlock()
	companies, err := research.Remember(ctx, request, "sec/tickers", 7*day, func() (map[string]int, error) { return s.companies(ctx) })
	cik, listed := companies[request.Ticker]
	if err != nil || !listed {
		return nil, err
	}
	return research.Remember(ctx, request, fmt.Sprint("sec/filings/", cik), 10*time.Minute, func() ([]filing, error) { return s.submissions(ctx, cik) })
}

func (s *source) companies(ctx context.Context) (map[string]int, error) {
	var rows map[string]struct {
		CIK    int `json:"cik_str"`
		Ticker string
	}
	err := s.getJSON(ctx, s.archive, "/files/company_tickers.json", &rows)
	if err == nil && len(rows) == 0 {
		err = transport.Unreadable(name, errors.New("the list of companies is empty"))
	}
	companies := map[string]int{}
	for _, row := range rows {
		companies[row.Ticker] = row.CIK
	}
	return companies, err
}

func (s *source) submissions(ctx context.Context, cik int) (filings []filing, _ error) {
	var reply struct {
		Filings struct {
			Recent struct{ AccessionNumber, Form, FilingDate, AcceptanceDateTime, Items, PrimaryDocument []string }
		}
	}
	err := s.getJSON(ctx, s.data, fmt.Sprintf("/submissions/CIK%010d.json", cik), &reply)
	r := reply.Filings.Recent
	for i := range min(len(r.AccessionNumber), len(r.Form), len(r.FilingDate), len(r.AcceptanceDateTime), len(r.Items), len(r.PrimaryDocument)) {
		if r.Form[i] != "4" && r.Form[i] != "4/A" && (r.Form[i] != "8-K" || !slices.Contains(strings.Split(r.Items[i], ","), "2.02")) {
			continue
		}
		// The time ends in Z but is often New York's. That reading is the later one, so it never shows a filing early.
		public := research.EndOfDay(r.FilingDate[i])
		if t, err := time.Parse(time.RFC3339, r.AcceptanceDateTime[i]); err == nil {
			public = research.InNewYork(t.Format(time.DateOnly), t.Hour(), t.Minute()).Add(time.Duration(t.Second()) * time.Second)
		}
		filings = append(filings, filing{cik, r.AccessionNumber[i], r.Form[i], r.FilingDate[i], r.PrimaryDocument[i], public})
	}
	return filings, err
}

// releases dates the reports. Early figures go out under the same item, but the
// library takes filings a few weeks apart for one quarter, and keeps the later date.
func (s *source) releases(filings []filing) (reports []research.Report) {
	for _, f := range filings {
		if f.Form == "8-K" {
			reports = append(reports, research.Report{Public: f.Public, Date: f.Date, Link: s.archiveURL + f.path(f.Document)})
		}
	}
	return reports
}

func (s *source) trades(ctx context.Context, request research.Request, filings []filing) (trades []research.Trade, _ error) {
	forms := slices.DeleteFunc(filings, func(f filing) bool { return f.Form == "8-K" })
	var unread []error
	for _, f := range forms[:min(maxForms, len(forms))] {
		lines, err := research.Remember(ctx, request, fmt.Sprint("sec/form/", f.CIK, "/", f.Accession), research.Forever, func() ([]research.Trade, error) {
			reply, err := s.get(ctx, s.archive, f.path(path.Base(f.Document)))
			if err != nil {
				return nil, err
			}
			return readForm(reply.Body, f, s.archiveURL+f.path(f.Document))
		})
		if errors.Is(err, errNotAForm) || research.HTTPStatus(err) == http.StatusNotFound {
			unread = append(unread, err) // one odd filing must not hide the others
		} else if err != nil {
			return nil, err
		}
		trades = append(trades, lines...)
	}
	if len(trades) == 0 && len(unread) > 0 {
		return nil, unread[0]
	}
	return trades, nil
}
