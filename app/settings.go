package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/BurntSushi/toml"

	"wick/agent"
	"wick/internal/command"
	"wick/internal/scope"
	"wick/internal/spelling"
	"wick/internal/store"
	"wick/internal/tomlcomment"
	"wick/tools"
	"wick/tools/outside"
)

// Settings is the content of settings.toml. It never holds a key.
type Settings struct {
	Theme          string                      `toml:"theme" doc:"dark, light or system"`
	TimeZone       string                      `toml:"time_zone" doc:"the display zone, such as Europe/Berlin or UTC; this computer's if empty"`
	ExtendedHours  bool                        `toml:"extended_hours" doc:"show US stocks before and after the regular session"`
	HideContextBar bool                        `toml:"hide_context_bar" doc:"hide the chips above the message box; a right-click then adds a #marker to the text"`
	HideAgent      bool                        `toml:"hide_agent" doc:"hide the pinned agent below the message box"`
	Tray           bool                        `toml:"tray" doc:"from the next start, closing the window leaves Wick in the tray, watching alerts"`
	SECContact     string                      `toml:"sec_contact" doc:"your e-mail address, which the SEC asks of programs that read its filings; sent to it alone"`
	Model          agent.Settings              `toml:"model"`
	Tools          map[string]tools.Permission `toml:"tools" doc:"allow, ask or off, by tool name; your own tools are named \"SOURCE:function\", and can also be trusted"`
	Python         string                      `toml:"python" doc:"the interpreter for your Python tools; python3 (python on Windows) if empty"`
	Servers        map[string]outside.Server   `toml:"mcp_servers" doc:"the MCP servers whose tools agents get, by name"`

	zone *time.Location
}

// Themes lists the values of Settings.Theme.
var Themes = []string{"dark", "light", "system"}

// Zone returns the display zone.
func (s *Settings) Zone() *time.Location { return s.zone }

// check finds the first mistake, and settles spellings and the zone.
func (s *Settings) check() (err error) {
	if s.Theme = strings.ToLower(s.Theme); !slices.Contains(Themes, s.Theme) {
		return spelling.Unknown("theme", s.Theme, Themes)
	}
	if s.zone = time.Local; s.TimeZone != "" {
		if s.zone, err = time.LoadLocation(spelling.Zone(s.TimeZone)); err != nil {
			return fmt.Errorf("%.60q is not a time zone; use a name such as Europe/Berlin or UTC", s.TimeZone)
		}
	}
	// A mistyped entry must not leave a tool on that was meant to be off.
	permissions, builtin := map[string]tools.Permission{}, tools.Dispatcher{Tools: tools.Builtin()}
	for name, typed := range s.Tools {
		// Which outside tools exist is known only once they run.
		permission, own := tools.Permission(strings.ToLower(string(typed))), strings.Contains(name, ":")
		if !own {
			tool, err := builtin.Find(name)
			if err != nil {
				return fmt.Errorf(`%w (a tool of your own is written "file.py:function")`, err)
			}
			name = tool.Name
		}
		if permission != tools.Allow && permission != tools.Ask && permission != tools.Off && (permission != tools.Trusted || !own) {
			return fmt.Errorf("tool %s is set to %.40q; use allow, ask or off", name, typed)
		}
		permissions[name] = permission
	}
	for name, server := range s.Servers {
		if err := server.Check(name); err != nil {
			return err
		}
	}
	s.Tools, s.Model.Server = permissions, strings.ToLower(s.Model.Server)
	return s.Model.Check()
}

// keysOf lists the keys of settings.toml, those in a section as section.key.
func keysOf(section reflect.Type, prefix string) (names []string) {
	for field := range section.Fields() {
		switch name := field.Tag.Get("toml"); {
		case name == "":
		case field.Type.Kind() == reflect.Struct:
			names = append(names, keysOf(field.Type, prefix+name+".")...)
		default:
			names = append(names, prefix+name)
		}
	}
	return names
}

var wrongType = regexp.MustCompile(`(line \d+) \(last key "(.*)"\): incompatible types: .* destination has type (\w+)`)

// inPlainWords rewords the decoder's account of a value of the wrong type.
func inPlainWords(err error) error {
	if match := wrongType.FindStringSubmatch(fmt.Sprint(err)); match != nil {
		kinds := map[string]string{"boolean": "true or false", "integer": "a whole number, without quotes", "float": "a number, without quotes", "string": "text in quotes", "slice": "a list in [brackets]"}
		if kind, known := kinds[match[3]]; known {
			return fmt.Errorf("%s: %s takes %s", match[1], match[2], kind)
		}
	}
	return err
}

func settingsPath(folder string) string { return filepath.Join(folder, "settings.toml") }

func loadSettings(folder string) (*Settings, error) {
	settings := &Settings{Theme: "dark", Model: agent.DefaultSettings}
	text, err := store.ReadText(settingsPath(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return settings, settings.check()
	}
	var found toml.MetaData
	if err == nil {
		found, err = toml.Decode(text, settings)
		err = inPlainWords(err)
	}
	if err == nil && len(found.Undecoded()) > 0 {
		err = spelling.Unknown("setting", found.Undecoded()[0].String(), keysOf(reflect.TypeFor[Settings](), ""))
	}
	if err == nil {
		err = settings.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w (correct the file, or delete it to use the defaults)", settingsPath(folder), err)
	}
	return settings, nil
}

// Settings returns the current settings, which must not be changed in place.
func (d *Desk) Settings() *Settings { return d.settings.Load() }

// ChangeSettings checks, saves and applies a change. It writes to disk.
func (d *Desk) ChangeSettings(change func(*Settings)) error {
	d.changingSettings.Lock()
	defer d.changingSettings.Unlock()
	// Starting from the file keeps what was edited there while Wick ran.
	next, err := loadSettings(d.Folder)
	if err != nil {
		return err
	}
	change(next)
	if err := next.check(); err != nil {
		return err
	}
	original, _ := store.ReadText(settingsPath(d.Folder)) // it was just read, or is not there
	encoded, err := toml.Marshal(next)
	if err == nil {
		err = store.WriteFile(settingsPath(d.Folder), []byte(tomlcomment.Carry(original, string(encoded))))
	}
	if err != nil {
		return err
	}
	d.settings.Store(next)
	d.Feed.SetExtendedHours(next.ExtendedHours)
	d.changed.raise()
	return nil
}

type (
	themeArgs struct {
		Theme string `json:"theme" enum:"dark light system"`
	}
	zoneArgs struct {
		Zone string `json:"zone,omitempty" jsonschema:"such as Europe/Berlin; this computer's if empty"`
	}
	hoursArgs struct {
		Extended bool `json:"extended"`
	}
)

// settingCommand defines a command that swaps one setting with its argument, which makes the swapped argument its inverse.
func settingCommand[A comparable](d *Desk, id, label string, swap func(*Settings, *A)) command.Command {
	return command.New(id, label, command.Everyone, func(_ context.Context, _ *scope.Scope, args A) (command.Result, error) {
		earlier, result := args, command.Result{Summary: "Changed the " + strings.ToLower(label)}
		err := d.ChangeSettings(func(settings *Settings) { swap(settings, &earlier) })
		if earlier != args {
			result.Inverse = new(command.With(id, earlier))
		}
		return result, err
	})
}

// displayCommands change the settings that only affect what is shown.
func (d *Desk) displayCommands() []command.Command {
	return []command.Command{
		settingCommand(d, "set_theme", "Theme", func(s *Settings, a *themeArgs) { s.Theme, a.Theme = a.Theme, s.Theme }),
		settingCommand(d, "set_time_zone", "Time zone", func(s *Settings, a *zoneArgs) { s.TimeZone, a.Zone = a.Zone, s.TimeZone }),
		settingCommand(d, "set_hours", "Trading hours shown", func(s *Settings, a *hoursArgs) { s.ExtendedHours, a.Extended = a.Extended, s.ExtendedHours }),
	}
}
