package trading

import (
	"cmp"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode"

	"wick/internal/trading/journal"
)

var exportColumns = strings.Fields("number time event symbol side quantity price currency usd_rate fee_usd profit_usd deposit_usd split order asked_by note")

// Export writes an account's fills, deposits and splits as CSV, oldest first.
func (s *Service) Export(ctx context.Context, name string, to io.Writer) error {
	a, err := s.account(name)
	if err != nil {
		return err
	}
	writer := csv.NewWriter(to)
	if err = writer.Write(exportColumns); err == nil {
		err = s.journal.Each(ctx, a.Name, func(line journal.Line) error {
			cells, row := exportCells(line), make([]string, len(exportColumns))
			for i, column := range exportColumns {
				row[i] = cells[column]
			}
			return writer.Write(row)
		})
	}
	writer.Flush()
	return cmp.Or(err, writer.Error())
}

func exportCells(line journal.Line) map[string]string {
	var cells map[string]string
	var at time.Time
	switch f := line.Fill; {
	case f != nil:
		at, cells = f.At, map[string]string{
			"event": "fill", "symbol": inert(string(f.Symbol)), "side": inert(string(f.Side)), "quantity": f.Quantity.String(), "price": f.Price.String(),
			"currency": inert(f.Currency), "usd_rate": f.Rate.String(), "fee_usd": f.Fee.String(),
			"order": inert(f.Order), "asked_by": inert(f.Origin.Who()), "note": inert(line.Note),
		}
		if f.Closed.IsPositive() {
			cells["profit_usd"] = f.Profit.String()
		}
	case line.Split != nil:
		at, cells = line.Split.At, map[string]string{
			"event": "split", "symbol": inert(string(line.Split.Symbol)), "split": line.Split.New.String() + " for " + line.Split.Old.String(),
		}
	default:
		at, cells = line.Deposit.At, map[string]string{"event": "deposit", "deposit_usd": line.Deposit.Amount.String()}
	}
	cells["number"], cells["time"] = strconv.FormatInt(line.Number, 10), at.UTC().Format(time.RFC3339)
	return cells
}

// inert keeps a spreadsheet from running text as a formula. It also guards what follows
// a separator or a line break, where a spreadsheet set to another format would start a new cell.
func inert(text string) string {
	var safe strings.Builder
	starting := true
	for _, r := range text {
		if starting && strings.ContainsRune("=+-@＝＋－＠", r) {
			safe.WriteByte('\'')
		}
		safe.WriteRune(r)
		starting = strings.ContainsRune(",;\t\r\n", r) || starting && (r == '"' || unicode.IsSpace(r) || !unicode.IsPrint(r))
	}
	return safe.String()
}
