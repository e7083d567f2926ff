package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// scratchPrefix begins the name of whatever is still being written.
const scratchPrefix = ".wick-"

// ReadText reads a text file that the trader may have saved from any editor.
func ReadText(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), content)
	if err != nil {
		return "", errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}

// WriteFile replaces a file whole or not at all, creating its folder if need be.
func WriteFile(path string, content []byte) error {
	return WriteWith(path, func(file *os.File) error {
		_, err := file.Write(content)
		return err
	})
}

// WriteWith is WriteFile for content that is written bit by bit.
func WriteWith(path string, write func(*os.File) error) error {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	var file *os.File
	if err == nil {
		file, err = os.CreateTemp(filepath.Dir(path), scratchPrefix)
	}
	if err == nil {
		if err = errors.Join(write(file), file.Sync(), file.Close()); err == nil {
			err = os.Rename(file.Name(), path)
		}
		if err != nil {
			_ = os.Remove(file.Name()) // the first failure is the one to report
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s (%w); check the disk's free space and permissions", path, err)
	}
	return nil
}
