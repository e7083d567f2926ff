package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

// Share opens the database beside its owner, if it has one. It is for tables that only
// hold copies of outside data; the workspace and the accounts need Own.
func Share(ctx context.Context, folder string) (*Store, error) {
	if s, err := openCurrent(ctx, folder); err == nil {
		return s, nil
	}
	// Only an owner may create or upgrade the file.
	owned, err := Own(ctx, folder)
	if err == nil {
		err = owned.Close()
	}
	if err != nil {
		return nil, err
	}
	return openCurrent(ctx, folder)
}

// openCurrent opens a database that exists and is in this Wick's format.
func openCurrent(ctx context.Context, folder string) (*Store, error) {
	if _, err := os.Stat(filepath.Join(folder, "wick.db")); err != nil {
		return nil, err
	}
	s, err := open(folder, "_pragma=foreign_keys(ON)")
	if err != nil {
		return nil, err
	}
	var current, newest int64
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, migrationFiles())
	if err == nil {
		current, newest, err = provider.GetVersions(ctx)
	}
	if err == nil && current != newest {
		err = fmt.Errorf("%s has format %d and this Wick reads %d; use one version of Wick", s.path, current, newest)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Memory returns an empty database that lasts until it is closed. Never cancel
// a query on it: that drops its one connection, and the content with it.
func Memory(ctx context.Context) (*Store, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db: db, path: "the database in memory"}
	if err := s.migrate(context.WithoutCancel(ctx), migrationFiles()); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func migrationFiles() fs.FS {
	files, _ := fs.Sub(migrations, "migrations") // the folder is embedded
	return files
}
