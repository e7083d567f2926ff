package trading_test

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"wick/internal/store"
	"wick/internal/trading/engine"
	"wick/internal/trading/journal"
)

const (
	victimFolder = "WICK_TEST_VICTIM_FOLDER"
	victimFirst  = "WICK_TEST_VICTIM_FIRST"
)

// tradeUntilKilled numbers its intents, and prints each order and the newest fill once they are acknowledged.
func tradeUntilKilled(t *testing.T, folder string) {
	db, err := store.Own(t.Context(), folder)
	must(t, err)
	var first int
	_, err = fmt.Sscan(os.Getenv(victimFirst), &first)
	must(t, err)
	p := newPrices()
	p.trade(time.Duration(first+1)*10*time.Second, btc, 100)
	k := openDesk(t, db, p)
	k.run("set_limits orders_per_hour=0 daily_loss=0")
	for i := first; ; i++ {
		// Each bracket is closed by the next price or the one after.
		k.move(btc, []float64{100, 104, 100, 96}[i%4])
		price := k.last(btc)
		order := k.run(fmt.Sprintf("place_order BTC/USDT buy 0.1 stop_loss=%g take_profit=%g intent=%d", price-2, price+2, i))
		fmt.Println("acknowledged", i, order.Object, k.Snapshot().Fees)
	}
}

func TestKillsLoseAndDoubleNothing(t *testing.T) {
	if folder := os.Getenv(victimFolder); folder != "" {
		tradeUntilKilled(t, folder)
	}
	kills, folder, random := 200, t.TempDir(), rand.New(rand.NewPCG(1, 2))
	acknowledged, next, fees := map[string]string{}, 0, d("0")
	for range kills {
		victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		// It begins with the intent that was last in doubt, as a caller who tries again would.
		victim.Env = append(os.Environ(), victimFolder+"="+folder, fmt.Sprint(victimFirst, "=", next))
		out, err := victim.StdoutPipe()
		must(t, err)
		must(t, victim.Start())
		killing := false
		for lines := bufio.NewScanner(out); lines.Scan(); next++ {
			words := strings.Fields(lines.Text())
			if len(words) != 4 || words[0] != "acknowledged" || d(words[3]).LessThan(fees) {
				t.Fatalf("after fees of %s, the process said: %s", fees, lines.Text())
			}
			if acknowledged[words[1]], fees = words[2], d(words[3]); !killing {
				killing = true
				time.AfterFunc(time.Duration(random.IntN(8000))*time.Microsecond, func() { _ = victim.Process.Kill() })
			}
		}
		if err := victim.Wait(); err == nil || !killing {
			t.Fatalf("the process ended by itself: %v", err)
		}
	}

	db, err := store.Own(t.Context(), folder)
	must(t, err)
	defer func() { must(t, db.Close()) }()
	k := openDesk(t, db, newPrices())
	k.audit()
	fills, entries := map[string]int{}, 0
	for _, trade := range k.history() {
		if fills[trade.Order]++; fills[trade.Order] > 1 {
			t.Errorf("order %s was filled twice", trade.Order)
		}
		if trade.Role == engine.Entry {
			entries++
		}
	}
	for intent, id := range acknowledged {
		order, err := journal.Journal{DB: db.DB()}.OrderFor(t.Context(), "Paper", intent)
		if err != nil || order == nil || order.ID != id || fills[id] != 1 {
			t.Errorf("intent %s was acknowledged as %s, and is now %v (%v)", intent, id, order, err)
		}
	}
	// Only the very last order may have been saved and not acknowledged.
	if extra := entries - len(acknowledged); extra < 0 || extra > 1 || k.Snapshot().Fees.LessThan(fees) {
		t.Errorf("%d entries for %d acknowledged, and fees of %s after %s", entries, len(acknowledged), k.Snapshot().Fees, fees)
	}
	t.Logf("%d kills, %d acknowledged orders, %d fills", kills, len(acknowledged), len(fills))
}
