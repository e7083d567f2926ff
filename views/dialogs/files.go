package dialogs

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"wick/internal/store"
	"wick/views/kit"
	"wick/views/shell"
)

// The toolkit's own file dialogs read the disk on the UI thread, and cannot take a typed path.

// lastFolder is where the file pickers open. It is touched only on the UI thread.
var lastFolder = "~"

// startsOver finds a whole path that was typed or pasted after the one on offer.
var startsOver = regexp.MustCompile(`^.*[/\\](/.*|~[/\\].*|[A-Za-z]:[/\\].*)$`)

func expandHome(path string) string {
	path = startsOver.ReplaceAllString(path, "$1")
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`)) {
		return home + path[1:]
	}
	return path
}

type listing struct {
	folder, name string
	entries      []fs.DirEntry
}

// list reads the folder of a typed path, with its sub-folders first.
func list(typed string) (listing, error) {
	folder, name := filepath.Split(expandHome(strings.Trim(typed, `" `)))
	entries, err := os.ReadDir(filepath.Clean(folder))
	for i, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			if target, err := os.Stat(filepath.Join(folder, entry.Name())); err == nil && target.IsDir() {
				entries[i] = fs.FileInfoToDirEntry(target)
			}
		}
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name()[0] == '.' && !strings.HasPrefix(name, ".") })
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return int(b.Type()&fs.ModeDir>>31) - int(a.Type()&fs.ModeDir>>31) })
	return listing{folder, name, entries}, err
}

// pickPath browses by a typed path. Saving, the typed name is the first choice and is kept when the folder changes.
func pickPath(sh *shell.Shell, title, name string, done func(path string)) {
	saving := name != ""
	picker := kit.ShowPicker(sh.Canvas(), title, "A folder or file")
	put := func(path string) { picker.Query.Put(path, len([]rune(path))) }
	finish := func(path string) func() {
		return func() {
			lastFolder = filepath.Dir(path)
			picker.Close()
			done(path)
		}
	}
	var reading *shell.Task
	picker.Query.OnChanged = func(typed string) {
		reading.Stop()
		// Until the folder has been read, Enter takes the path as it stands.
		picker.Offer([]kit.Option{{Icon: "file", Title: typed, Choose: finish(expandHome(strings.Trim(typed, `" `)))}}, "")
		reading = shell.Go(sh, "", func(context.Context) (listing, error) { return list(typed) }, func(found listing, err error) {
			if err != nil {
				picker.Offer(nil, kit.Sentence(fmt.Sprintf("cannot read that folder (%v); check the path", errors.Unwrap(err))))
				return
			}
			enter := func(folder string) func() {
				return func() {
					put(strings.TrimRight(folder, `/\`) + string(filepath.Separator) + map[bool]string{true: found.name}[saving])
					sh.Canvas().Focus(picker.Query)
				}
			}
			var options []kit.Option
			if saving && found.name != "" {
				options = append(options, kit.Option{Icon: "export", Title: "Save as " + found.name, Choose: finish(filepath.Join(found.folder, found.name))})
			}
			if saving || found.name == "" {
				options = append(options, kit.Option{Icon: "up", Title: "Parent folder", Choose: enter(filepath.Join(found.folder, ".."))})
			}
			for _, entry := range found.entries {
				path := filepath.Join(found.folder, entry.Name())
				switch wanted := strings.Contains(strings.ToLower(entry.Name()), strings.ToLower(found.name)); {
				case entry.IsDir() && (saving || wanted):
					options = append(options, kit.Option{Icon: "folder", Title: entry.Name(), Choose: enter(path)})
				case !saving && entry.Name() == found.name:
					options = slices.Insert(options, 0, kit.Option{Icon: "file", Title: entry.Name(), Choose: finish(path)})
				case !saving && wanted:
					options = append(options, kit.Option{Icon: "file", Title: entry.Name(), Choose: finish(path)})
				}
			}
			picker.Offer(options, map[bool]string{true: "Nothing in this folder matches."}[len(options) == 0])
		})
	}
	put(strings.TrimRight(lastFolder, `/\`) + string(filepath.Separator) + name)
}

// SaveFile asks where to save, and before replacing a file. Write runs off the UI thread.
func SaveFile(sh *shell.Shell, title, name string, write func(context.Context, *os.File) error) {
	safe := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || r < ' ' {
			return '-'
		}
		return r
	}, name)
	var save func(path string, replace bool)
	save = func(path string, replace bool) {
		shell.Go(sh, "Saving "+filepath.Base(path)+"…", func(ctx context.Context) (exists bool, err error) {
			if _, err := os.Stat(path); err == nil && !replace {
				return true, nil
			}
			return false, store.WriteWith(path, func(file *os.File) error { return write(ctx, file) })
		}, func(exists bool, err error) {
			if exists {
				Confirm(sh, "Replace the file?", path+" already exists.", "Replace", func() { save(path, true) })
			} else if sh.Fail(err); err == nil {
				sh.Say("Saved " + path)
			}
		})
	}
	pickPath(sh, title, safe, func(path string) {
		if filepath.Ext(path) == "" {
			path += filepath.Ext(name)
		}
		save(path, false)
	})
}
