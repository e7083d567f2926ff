//go:build linux

package e2e

import (
	"archive/zip"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wick/agent/llm/llmtest"
	"wick/app/apptest"
	"wick/internal/store"
)

var kills = flag.Int("kills", 8, "how often each kind of write is killed")

// killDuring runs commands and kills each at a random moment, or as soon as it says anything. Then it has the folder checked.
func (c terminal) killDuring(command func(i int) []string, check func(i int, acknowledged bool)) {
	began := time.Now()
	c.succeeds(command(0)...)
	usual := time.Since(began)
	check(0, true)
	for i := 1; i <= *kills; i++ {
		process := c.command(command(i)...)
		output, _ := process.StdoutPipe() // fails only on a command that has started
		process.Stderr = process.Stdout
		apptest.Must(c, process.Start())
		kill := func() { _ = process.Process.Kill() } // it may have ended already
		timer := time.AfterFunc(usual/3+rand.N(usual), kill)
		said, _ := output.Read(make([]byte, 1))
		kill()
		timer.Stop()
		_ = process.Wait()
		check(i, said > 0)
	}
}

func TestAKillDuringAWriteLosesNothingThatWasAcknowledged(t *testing.T) {
	t.Run("settings", func(t *testing.T) {
		c, before := newTerminal(t), ""
		zone := func(i int) string { return fmt.Sprint("Etc/GMT+", 1+i%9) }
		c.killDuring(func(i int) []string { return []string{"ask", "/set_time_zone " + zone(i)} }, func(i int, acknowledged bool) {
			c.succeeds("tool", "get_chart_state")
			if now := c.read("settings.toml"); acknowledged || now != before {
				apptest.Contains(t, now, zone(i), "daily_cap_usd")
				before = now
			}
		})
	})
	t.Run("workspace", func(t *testing.T) {
		c, kept := newTerminal(t), []string{}
		c.killDuring(func(i int) []string { return []string{"tool", "draw_on_chart", line(i)} }, func(i int, acknowledged bool) {
			if acknowledged {
				kept = append(kept, fmt.Sprintf("line %d.", i))
			}
			c.succeeds("tool", "get_chart_state")
			apptest.Contains(t, string(c.saved().Encode()), kept...)
		})
	})
	t.Run("chat", func(t *testing.T) {
		c, model, kept := newTerminal(t), llmtest.New(t), []string{}
		c.env = append(c.env, "WICK_OPENROUTER_URL="+model.URL, "OPENROUTER_API_KEY=sk-or-test")
		model.Reply(llmtest.Func(func(request llmtest.Request) llmtest.Response {
			return llmtest.Text("About " + request.Last().Content[strings.LastIndex(request.Last().Content, "question"):])
		}).Times(*kills + 1))
		c.killDuring(func(i int) []string { return []string{"ask", fmt.Sprintf("question %d.", i)} }, func(i int, acknowledged bool) {
			if acknowledged {
				kept = append(kept, fmt.Sprintf("about question %d.", i))
			}
			db, err := store.Own(t.Context(), c.home)
			apptest.Must(t, err)
			for _, answer := range kept {
				found, err := db.Chats(t.Context(), answer)
				apptest.Must(t, err)
				apptest.Equal(t, "chats with "+answer, len(found), 1)
			}
			apptest.Must(t, db.Close())
		})
	})
	t.Run("import", func(t *testing.T) {
		const rows = 50_000
		c := newTerminal(t)
		c.killDuring(func(i int) []string {
			return []string{"bars", priceFile(t, fmt.Sprint("walk", i), rows), "--last", "1"}
		}, func(i int, acknowledged bool) {
			if name := fmt.Sprint("walk", i); acknowledged || c.read("imports/"+name+".bars") != "" {
				apptest.Equal(t, "lines", strings.Count(c.succeeds("bars", "file:"+name, "--last", fmt.Sprint(rows)), "\n"), rows+1)
			}
		})
	})
	t.Run("backup", func(t *testing.T) {
		c, folder := newTerminal(t), t.TempDir()
		c.succeeds("tool", "place_order", buyOne, "--yes")
		c.succeeds("bars", priceFile(t, "walk", 50_000), "--last", "1")
		path := func(i int) string { return filepath.Join(folder, fmt.Sprint(i, ".zip")) }
		c.killDuring(func(i int) []string { return []string{"backup", path(i)} }, func(i int, acknowledged bool) {
			apptest.Contains(t, c.succeeds("tool", "get_portfolio_status"), `"demo:ALPHA":1`)
			if _, err := os.Stat(path(i)); acknowledged || err == nil {
				archive, err := zip.OpenReader(path(i))
				apptest.Must(t, err)
				_, err = fs.ReadFile(archive, "imports/walk.bars")
				apptest.Must(t, err)
				apptest.Must(t, archive.Close())
			}
		})
	})
	t.Run("restore", func(t *testing.T) {
		c, folder, marks := newTerminal(t), t.TempDir(), []string{"light", "system"}
		for i, theme := range marks {
			c.succeeds("ask", "/set_theme "+theme)
			c.succeeds("tool", "place_order", buyOne, "--yes")
			c.succeeds("backup", filepath.Join(folder, fmt.Sprint(i, ".zip")))
		}
		c.killDuring(func(i int) []string { return []string{"restore", filepath.Join(folder, fmt.Sprint(i%2, ".zip"))} }, func(i int, acknowledged bool) {
			if output, err := c.command("tool", "get_portfolio_status").CombinedOutput(); err != nil {
				apptest.Contains(t, string(output), "is now finished")
			}
			// The settings and the database are from one and the same backup.
			which := strings.Count(c.read("settings.toml"), `"system"`)
			apptest.Contains(t, c.succeeds("tool", "get_portfolio_status"), fmt.Sprintf(`"demo:ALPHA":%d`, which+1))
			if acknowledged {
				apptest.Equal(t, "the backup in place", which, i%2)
			}
		})
	})
}

func line(i int) string {
	return fmt.Sprintf(`{"kind":"horizontal_line","price":%d,"label":"line %d."}`, 100+i, i)
}

func TestWhatAnOwnerHasAnsweredForOutlivesItsKill(t *testing.T) {
	c := newTerminal(t)
	c.succeeds("cycle", "example", "morning-brief")
	for i := range *kills {
		owner := c.command("cycle", "run")
		output, _ := owner.StderrPipe() // fails only on a command that has started
		apptest.Must(t, owner.Start())
		_, err := io.ReadFull(output, make([]byte, 1))
		apptest.Must(t, err)
		caller := c.command("tool", "draw_on_chart", line(i))
		answer, _ := caller.StdoutPipe()
		apptest.Must(t, caller.Start())
		_, err = io.ReadFull(answer, make([]byte, 1))
		_ = owner.Process.Kill()
		_, _ = owner.Wait(), caller.Wait()
		apptest.Must(t, err)
		apptest.Contains(t, string(c.saved().Encode()), fmt.Sprintf("line %d.", i))
	}
}
