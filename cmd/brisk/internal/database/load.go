package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/briskgo/brisk/cmd/brisk/internal/compressed"
	"github.com/briskgo/brisk/cmd/brisk/internal/download"
	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

// A Load is one run of "brisk load".
type Load struct {
	Common
	Table       string   // as it would stand in SQL
	Files       []string // none, or "-", is standard input
	Columns     []string
	Strict      bool
	MaxLineSize download.Size
}

// Run loads all the files, or none.
func (l *Load) Run(ctx context.Context) error {
	if len(l.Files) == 0 {
		l.Files = []string{"-"}
	}
	size, err := totalSize(l.Files)
	if err != nil {
		return err
	}
	conn, err := l.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var table []string
	if err := conn.QueryRow(ctx, "select parse_ident($1)", l.Table).Scan(&table); err != nil {
		return fmt.Errorf("the table's name: %w", err)
	}

	bar := l.newBar(size, "loading")
	var rows int64
	loadFiles := func(db pgjson.DB) error {
		for _, name := range l.Files {
			loaded, err := l.loadFile(ctx, db, table, name, counter{bar})
			if err != nil {
				return err
			}
			rows += loaded
		}
		return nil
	}
	if len(l.Files) == 1 { // in a transaction of its own, Load can also locate what fails at the commit
		err = loadFiles(conn)
	} else {
		err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return loadFiles(tx) })
	}
	if refusal, ofCommit := err.(*pgconn.PgError); ofCommit { //nolint:errorlint // a file's error is wrapped
		err = libraryError{&pgjson.LoadError{Err: refusal}} // which, unlike pgx, shows the key
	}
	_ = bar.Clear()
	if err != nil {
		return fmt.Errorf("%w%s", err, l.hint(err))
	}
	if !l.Quiet {
		fmt.Fprintf(l.Stdout, "loaded %s into %s\n", countRows(rows), l.Table)
	}
	return nil
}

// totalSize checks that the files are there, and returns their size or unknownSize.
func totalSize(names []string) (int64, error) {
	total, known := int64(0), true
	for _, name := range names {
		if name == "-" {
			known = false
			continue
		}
		info, err := os.Stat(name)
		if err != nil {
			return 0, err
		}
		if info.IsDir() {
			return 0, fmt.Errorf("%s is a folder: name the files in it", name)
		}
		total += info.Size()
		known = known && info.Mode().IsRegular()
	}
	if !known || total == 0 {
		return unknownSize, nil
	}
	return total, nil
}

func (l *Load) loadFile(ctx context.Context, db pgjson.DB, table pgx.Identifier, name string, progress io.Writer) (int64, error) {
	source := l.Stdin
	if name == "-" {
		name = "standard input"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return 0, err
		}
		defer file.Close()
		source = file
	}
	content, err := compressed.NewReader(name, io.TeeReader(source, progress))
	if err != nil {
		return 0, err
	}
	defer content.Close()

	opts := []pgjson.LoadOption{
		pgjson.Columns(l.Columns...),
		pgjson.MaxRecordSize(int(min(l.MaxLineSize, math.MaxInt32))),
		pgjson.CheckKeysNow(),
	}
	if l.Strict {
		opts = append(opts, pgjson.DisallowUnknownFields())
	}
	rows, err := pgjson.Load(ctx, db, table, content, opts...)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, libraryError{err})
	}
	return rows, nil
}

// hint returns a line that names the flag which may cure err, or "".
func (l *Load) hint(err error) string {
	const notNullViolation = "23502"
	refusal, _ := errors.AsType[*pgconn.PgError](err)
	switch {
	case refusal != nil && refusal.Code == notNullViolation && l.Columns == nil:
		return "\nA column with no member is NULL. To give it its default, name the others with --columns."
	case errors.Is(err, json.ErrTooLarge):
		return "\nEach line must be one object. If that is so, --max-line-size raises the limit."
	}
	return ""
}

func countRows(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}
