// Licences prints the licence of everything that is built into Wick, on any
// system. "make licences" saves that as assets/licences.txt, which About shows.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// For each package: its module's path and folder, its own folder, and the files that it embeds.
const format = `{{with .Module}}{{.Path}}|{{.Dir}}|{{$.Dir}}{{range $.EmbedFiles}}|{{.}}{{end}}{{end}}`

// bundled lists the folders of C sources and fonts that a module's packages build in, and that have licences of their own.
var bundled = map[string]string{"github.com/go-gl/glfw/v3.3/glfw": "glfw", "fyne.io/fyne/v2": "theme/font", "wick": "assets/fonts"}

var licenceName = regexp.MustCompile(`(?i)^([a-z]+-)?(licen[cs]e|copying|notice|unlicense)([-_][\w-]+)?(\.md|\.txt)?$`)

func main() {
	log.SetFlags(0)
	files := map[string]string{"Go": filepath.Join(strings.TrimSpace(goTool(nil, "env", "GOROOT")), "LICENSE")}
	for _, system := range []string{"linux", "windows", "darwin"} {
		for line := range strings.Lines(goTool([]string{"GOOS=" + system, "GOARCH=amd64", "CGO_ENABLED=1"}, "list", "-deps", "-f", format, ".")) {
			if fields := strings.Split(strings.TrimSpace(line), "|"); len(fields) >= 3 {
				collect(files, fields[0], fields[1], fields[2], fields[3:])
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text, err := os.ReadFile(files[name])
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("======== %s\n\n%s\n\n", name, strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")))
	}
}

// collect adds the licence files that cover a package: those in its folders, and in every one above up to the module's.
func collect(files map[string]string, module, root, folder string, embedded []string) {
	folders := []string{folder, filepath.Join(root, bundled[module])}
	for _, file := range embedded {
		folders = append(folders, filepath.Dir(filepath.Join(folder, file)))
	}
	found, ours := false, module == "wick" || module == "earlylog"
	for _, at := range folders {
		for ; len(at) > len(root) || at == root && !ours; at = filepath.Dir(at) {
			entries, err := os.ReadDir(at)
			if err != nil {
				log.Fatal(err)
			}
			for _, entry := range entries {
				if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
					name := path.Join(module, filepath.ToSlash(at[len(root):]), entry.Name())
					files[strings.TrimSuffix(name, "/LICENSE")], found = filepath.Join(at, entry.Name()), true
				}
			}
		}
	}
	if !found && !ours {
		log.Fatalf("%s has no licence file; find out whether Wick may ship it", module)
	}
}

func goTool(env []string, args ...string) string {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := command.Output()
	if err != nil {
		log.Fatal(err)
	}
	return string(output)
}
