// Package pgtest gives tests and benchmarks a real PostgreSQL database.
//
// The database is made for the test binary and dropped after it. It lives on
// the server that BRISK_TEST_PG names, whose user must be allowed to create
// databases, or else on a private server started from the installed binaries.
// With neither, tests skip; if CI is set, they fail.
//
// A package that calls [URL] or [Connect] needs a TestMain that calls [Main].
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Variable is the environment variable that names an existing server.
const Variable = "BRISK_TEST_PG"

var (
	database = sync.OnceValues(createDatabase)
	cleanups []func() error // run by Main, last first
)

// Main runs the tests, removes whatever was set up for them, and exits.
func Main(m *testing.M) {
	code := m.Run()
	for i := len(cleanups) - 1; i >= 0; i-- {
		if err := cleanups[i](); err != nil {
			fmt.Fprintln(os.Stderr, "pgtest:", err)
			code = 1
		}
	}
	os.Exit(code)
}

// URL returns the connection string of the test binary's database.
func URL(tb testing.TB) string {
	tb.Helper()
	address, err := database()
	if errors.Is(err, errNoServer) && os.Getenv("CI") == "" {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return address
}

// Connect opens a connection that lasts as long as the test. Each setting is a
// connection parameter in the form name=value.
func Connect(tb testing.TB, settings ...string) *pgx.Conn {
	tb.Helper()
	conn, err := pgx.Connect(tb.Context(), With(URL(tb), settings...))
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

// With adds settings in the form name=value to a connection string, which may
// be a URL or a list of keywords. They override those that it already has.
func With(address string, settings ...string) string {
	isURL := strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if !isURL {
			address += " " + name + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
			continue
		}
		separator := "?"
		if strings.Contains(address, "?") {
			separator = "&"
		}
		// PostgreSQL's URLs do not read a plus sign as a space.
		address += separator + name + "=" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
	}
	return address
}

func createDatabase() (string, error) {
	server := os.Getenv(Variable)
	if server == "" {
		var err error
		if server, err = startServer(); err != nil {
			return "", err
		}
	}
	name := "brisk_test_" + strings.ToLower(rand.Text())
	if err := execute(server, "create database "+name+" template template0 encoding 'UTF8' locale 'C'"); err != nil {
		return "", fmt.Errorf("creating a test database: %w", err)
	}
	cleanups = append(cleanups, func() error { return execute(server, "drop database "+name+" with (force)") })
	return With(server, "dbname="+name), nil
}

func execute(address, sql string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}
