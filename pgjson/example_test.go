package pgjson_test

import (
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

func ExampleWrite() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()

	err = pgjson.Write(ctx, os.Stdout, pool, "select n, n * n as square from generate_series(1, $1::int) n", 2)
	// [{"n":1,"square":1},{"n":2,"square":4}]
	if err != nil {
		log.Print(err)
	}
}

func ExampleWriteRow() {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close(ctx)

	err = pgjson.WriteRow(ctx, os.Stdout, conn, "select id, name from pet where id = $1", 7)
	if errors.Is(err, pgx.ErrNoRows) {
		log.Print("there is no such pet")
	} else if err != nil {
		log.Print(err)
	}
}

func ExampleWriteRows() {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer conn.Close(ctx)

	rows, _ := conn.Query(ctx, "select id, name from pet") // the rows carry any error
	if err := pgjson.WriteRows(ctx, os.Stdout, conn, rows); err != nil {
		log.Print(err)
	}
}

func ExampleServe() {
	pool, err := pgxpool.New(context.Background(), os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	http.HandleFunc("GET /pets", func(w http.ResponseWriter, r *http.Request) {
		pgjson.Serve(w, r, pool, "select id, name, born from pet where name ^@ $1", r.FormValue("prefix"))
	})
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}

func ExampleResponder() {
	pool, err := pgxpool.New(context.Background(), os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	api := pgjson.Responder{MapError: pgjson.ClientErrors, FieldNames: json.CamelCase}
	http.HandleFunc("GET /pets/{id}", func(w http.ResponseWriter, r *http.Request) {
		api.ServeRow(w, r, pool, "select id, name, owner_id from pet where id = $1", r.PathValue("id"))
	})
	log.Fatal(http.ListenAndServe("localhost:8080", nil))
}

func ExampleLoad() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()

	lines := strings.NewReader(`{"name":"Rex","born":"2020-02-02"}` + "\n" + `{"name":"Tom"}`)
	rows, err := pgjson.Load(ctx, pool, pgx.Identifier{"pet"}, lines, pgjson.Columns("name", "born"))
	if bad, ok := errors.AsType[*pgjson.LoadError](err); ok {
		log.Print("fix line ", bad.Line, ": ", bad.Err)
	} else {
		log.Print(rows, err)
	}
}

func ExampleCopy() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()

	type pet struct {
		Name string
		Born *time.Time
	}
	pets := json.Elements[pet](os.Stdin, "/pets")
	rows, err := pgjson.Copy(ctx, pool, pgx.Identifier{"pet"}, pets, pgjson.Columns("name", "born"))
	log.Print(rows, err)
}

func ExampleRegister() {
	config, err := pgxpool.ParseConfig(os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	config.AfterConnect = pgjson.Register
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	defer pool.Close()
}
