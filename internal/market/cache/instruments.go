package cache

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"wick/internal/market"
)

// description is an instrument as it is stored. Its Zone, a name, hides the instrument's.
type description struct {
	market.Instrument
	Zone string
}

// Instrument returns what was last stored about a symbol.
func (c *Cache) Instrument(symbol market.Symbol) (instrument market.Instrument, found bool) {
	ok := c.do(true, func(tx *sql.Tx) error {
		var text []byte
		err := tx.QueryRow("SELECT description FROM instruments WHERE symbol = ?", symbol).Scan(&text)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		var stored description
		if err = json.Unmarshal(text, &stored); err == nil && stored.Zone != "" {
			stored.Instrument.Zone, err = time.LoadLocation(stored.Zone)
		}
		if err != nil {
			return errors.Join(errDamaged, err)
		}
		instrument, found = stored.Instrument, true
		return nil
	})
	return instrument, ok && found
}

// PutInstrument stores an instrument under its symbol.
func (c *Cache) PutInstrument(instrument market.Instrument) {
	stored := description{Instrument: instrument}
	if instrument.Zone != nil {
		stored.Zone = instrument.Zone.String()
	}
	c.do(false, func(tx *sql.Tx) error {
		text, err := json.Marshal(stored)
		if err == nil {
			_, err = tx.Exec("INSERT OR REPLACE INTO instruments VALUES (?, ?)", instrument.Symbol, text)
		}
		return err
	})
}
