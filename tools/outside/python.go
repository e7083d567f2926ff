package outside

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"wick/internal/excerpt"
	"wick/internal/spelling"
	"wick/internal/store"
	"wick/tools"
)

var (
	//go:embed describe.py
	describeSource string
	//go:embed host.py
	hostSource string
)

// bootstrap reads the host's two modules from standard input, so that nothing is written to disk.
// It first drops the working folder from the path, where a tool file could hide a standard module.
// It reads unbuffered, or it would swallow the first request too.
const bootstrap = `import sys; sys.path[:] = filter(None, sys.path)
sys.version_info >= (3, 15) or sys.exit("Python 3.15 or newer is needed; choose one in Settings")
size, source = %d, b""
while len(source) < size: source += sys.stdin.buffer.raw.read(size - len(source)) or sys.exit(1)
describe, host = source.split(b"\0")
module = sys.modules["describe"] = type(sys)("describe")
exec(compile(describe, "<wick describe>", "exec"), vars(module))
exec(compile(host, "<wick host>", "exec"))`

// DefaultPython is the interpreter that is used unless the settings name one.
func DefaultPython() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

// fileSettings is one table of tools.toml.
type fileSettings struct {
	RequiredSecrets []string       `toml:"required_secrets"`
	ReadOnly        []string       `toml:"read_only"`
	Env             map[string]any `toml:"env"`
}

const settingsFile = "tools.toml"

// scanFiles returns a recipe for each tool file in a folder, and the mistakes that belong to none of them.
func scanFiles(folder, python string, offline bool) (recipes []recipe, problems []string) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, []string{fmt.Sprintf("cannot read the tools folder (%v); check its permissions", err)}
	}
	var stems []string
	var helpers strings.Builder
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() || name[0] == '.':
		case strings.HasSuffix(name, ".py.txt") || name == settingsFile+".txt": // Notepad adds it unasked
			problems = append(problems, fmt.Sprintf("%s is not read; rename it to %s", name, strings.TrimSuffix(name, ".txt")))
		case filepath.Ext(name) != ".py":
		case name[0] == '_':
			helpers.WriteString(stampOf(filepath.Join(folder, name)))
		default:
			stems = append(stems, strings.TrimSuffix(name, ".py"))
		}
	}
	tables, mistakes, err := readFileSettings(filepath.Join(folder, settingsFile))
	for _, stem := range stems {
		path, table := filepath.Join(folder, stem+".py"), tables[stem]
		network := map[bool]string{true: "offline", false: "online"}[offline]
		host := describeSource + "\x00" + hostSource
		r := recipe{
			name: stem + ".py", prefix: stem, python: true, stamp: stampOf(path) + helpers.String(), input: host, secrets: table.RequiredSecrets,
			Command: python, ReadOnly: table.ReadOnly, Env: map[string]string{}, Args: []string{
				"-B", "-u", "-X", "utf8", "-c", fmt.Sprintf(bootstrap, len(host)), path, strconv.Itoa(tools.MaxResultBytes), network,
			},
		}
		for name, value := range table.Env {
			r.Env[name] = fmt.Sprint(value)
		}
		if r.mistake = mistakes[stem]; err != nil {
			r.mistake = fmt.Sprintf("%s: %v", settingsFile, err)
		}
		recipes = append(recipes, r)
		delete(tables, stem)
	}
	for _, stem := range sortedKeys(tables) {
		problems = append(problems, fmt.Sprintf("%s has [%s] but there is no %[2]s.py; name each table after its file, without .py", settingsFile, stem))
	}
	return recipes, problems
}

// readFileSettings gives a mistake in one table to that table alone. The error is for a file that cannot be read at all.
func readFileSettings(path string) (tables map[string]fileSettings, mistakes map[string]string, err error) {
	text, err := store.ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	var raw map[string]toml.Primitive
	var found toml.MetaData
	if err == nil {
		found, err = toml.Decode(text, &raw)
	}
	tables, mistakes = map[string]fileSettings{}, map[string]string{}
	for stem, primitive := range raw {
		var table fileSettings
		if err := found.PrimitiveDecode(primitive, &table); err != nil {
			mistakes[stem] = fmt.Sprintf("%s: %v", settingsFile, err)
		}
		tables[stem] = table
	}
	for _, key := range found.Undecoded() {
		if len(key) == 2 && mistakes[key[0]] == "" {
			mistakes[key[0]] = fmt.Sprintf("%s: %v", settingsFile, spelling.Unknown("key", key[1], []string{"required_secrets", "read_only", "env"}))
		}
	}
	return tables, mistakes, err
}

// stampOf changes when a file does.
func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.Name(), info.Size(), info.ModTime().UnixNano())
}

// Packages are what MakeEnvironment installs.
var Packages = []string{"httpx", "numpy", "pandas", "ta"}

// MakeEnvironment makes a virtual environment that holds Packages, and returns its interpreter.
// It downloads them with pip, whose steps it passes to progress. Run again, it finishes what was interrupted.
func MakeEnvironment(ctx context.Context, base, folder string, progress func(step string)) (string, error) {
	base, python := cmp.Or(base, DefaultPython()), filepath.Join(folder, "bin", "python")
	if runtime.GOOS == "windows" {
		python = filepath.Join(folder, "Scripts", "python.exe")
	}
	environment := baseEnvironment(false)
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "PIP_") {
			environment = append(environment, entry)
		}
	}
	steps := [][]string{{base, "-m", "venv", folder}, append([]string{python, "-m", "pip", "install", "--disable-pip-version-check", "--no-input"}, Packages...)}
	if base == python {
		steps = steps[1:]
	}
	for _, step := range steps {
		var output bytes.Buffer
		cmd := exec.Command(step[0], step[1:]...)
		cmd.Env = environment
		cmd.Stdout = &lineWriter{each: func(line string) { output.WriteString(line + " "); progress(excerpt.Clip(line, 100)) }}
		cmd.Stderr = cmd.Stdout
		child, err := startProcess(cmd)
		if err != nil {
			return "", cannotRun(step[0], true, err)
		}
		stop := context.AfterFunc(ctx, child.kill)
		<-child.ended
		if stop(); ctx.Err() != nil {
			return "", ctx.Err()
		} else if child.err != nil {
			return "", fmt.Errorf("%s failed (%w): %s", step[2], child.err, strings.ToValidUTF8(string(output.Bytes()[max(0, output.Len()-longestError):]), ""))
		}
	}
	return python, nil
}
