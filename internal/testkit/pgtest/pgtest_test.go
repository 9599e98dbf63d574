package pgtest

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

func TestMain(m *testing.M) { Main(m) }

func TestConnect(t *testing.T) {
	var name, zone string
	err := Connect(t, "timezone=UTC+3").QueryRow(t.Context(), "select current_database(), current_setting('timezone')").Scan(&name, &zone)
	if err != nil || !strings.HasPrefix(name, "brisk_test_") || zone != "UTC+3" {
		t.Errorf("got database %q, zone %q and error %v", name, zone, err)
	}
}

func TestWith(t *testing.T) {
	const value = `a b+c='d'\&`
	for _, address := range []string{"postgres://u@127.0.0.1/old", "postgresql://u@127.0.0.1/old?sslmode=disable", "host=127.0.0.1 user=u dbname=old"} {
		config, err := pgx.ParseConfig(With(address, "dbname=new", "application_name="+value))
		if err != nil {
			t.Fatal(err)
		}
		if config.Database != "new" || config.RuntimeParams["application_name"] != value {
			t.Errorf("%s: got database %q and parameters %q", address, config.Database, config.RuntimeParams)
		}
	}
}
