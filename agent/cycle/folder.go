package cycle

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wick/assets"
	"wick/internal/spelling"
	"wick/internal/store"
)

// Folder is the path of cycles/.
type Folder string

// Notepad adds .txt unasked.
var cycleFile = regexp.MustCompile(`(?i)^([^.].*)\.toml(\.txt)?$`)

// All reads the cycles, in order of name. A broken file spoils only its own.
func (f Folder) All() (all []Definition) {
	files, _ := os.ReadDir(string(f)) // most data folders have none
	for _, file := range files {
		match := cycleFile.FindStringSubmatch(file.Name())
		if match == nil {
			continue
		}
		text, err := store.ReadText(filepath.Join(string(f), file.Name()))
		definition := Parse(match[1], text)
		if err != nil {
			definition.Err = fmt.Errorf("%s: %w", file.Name(), err)
		}
		if i := indexOf(all, definition.Name); i >= 0 {
			all[i].fail(fmt.Errorf("%s has the same name; rename or remove one", file.Name()))
			continue
		}
		all = append(all, definition)
	}
	return all
}

func indexOf(all []Definition, name string) int {
	return slices.IndexFunc(all, func(d Definition) bool { return spelling.Key(d.Name) == spelling.Key(name) })
}

// Find returns one of some cycles by name, whatever the case or separators. It may be broken.
func Find(all []Definition, name string) (Definition, error) {
	if i := indexOf(all, strings.TrimSuffix(name, ".toml")); i >= 0 {
		return all[i], nil
	}
	if len(all) == 0 {
		return Definition{}, fmt.Errorf("there is no cycle %q, nor any other; make one in the Cycles tab, or with wick cycle example", name)
	}
	var names []string
	for _, d := range all {
		names = append(names, d.Name)
	}
	return Definition{}, spelling.Unknown("cycle", name, names)
}

// Path returns a cycle's file, however its ending was saved.
func (f Folder) Path(name string) string {
	files, _ := os.ReadDir(string(f)) // most data folders have none
	if i := slices.IndexFunc(files, func(file fs.DirEntry) bool {
		match := cycleFile.FindStringSubmatch(file.Name())
		return match != nil && match[1] == name
	}); i >= 0 {
		return filepath.Join(string(f), files[i].Name())
	}
	return filepath.Join(string(f), name+".toml")
}

// Save writes a cycle that has no mistake. A new one may not take another's name.
func (f Folder) Save(d Definition, isNew bool) error {
	if err := f.refuses(d, isNew); err != nil {
		return err
	}
	return store.WriteFile(f.Path(d.Name), []byte(d.Source))
}

func (f Folder) refuses(d Definition, isNew bool) error {
	if d.Err == nil && isNew && indexOf(f.All(), d.Name) >= 0 {
		return wrong("name", "there is already a cycle named %s; choose another name", d.Name)
	}
	return d.Err
}

// Examples returns the cycles that come with Wick. None runs until it is saved in the folder.
func Examples() (all []Definition) {
	files, _ := assets.Cycles.ReadDir("cycles") // they are embedded
	for _, file := range files {
		text, _ := assets.Cycles.ReadFile("cycles/" + file.Name())
		all = append(all, Parse(strings.TrimSuffix(file.Name(), ".toml"), string(text)))
	}
	return all
}
