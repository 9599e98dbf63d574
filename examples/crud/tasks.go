package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/briskgo/brisk/httpjson"
	"github.com/briskgo/brisk/json"
	"github.com/briskgo/brisk/pgjson"
)

// A newTask is the body of a POST.
type newTask struct {
	Title string     `json:"title" brisk:"required"`
	Due   *time.Time `json:"due"`
}

// A taskPatch is the body of a PATCH. A field that is absent stays as it is, and
// null clears the due time.
type taskPatch struct {
	Title json.Optional[string]    `json:"title"`
	Done  json.Optional[bool]      `json:"done"`
	Due   json.Optional[time.Time] `json:"due"`
}

type created struct {
	ID int64 `json:"id"`
}

var errBlankTitle = errors.New("the title must not be blank")

// validate stands where go-playground/validator's Struct method could.
func validate(input any) error {
	var title string
	var hasTitle bool
	switch input := input.(type) {
	case *newTask:
		title, hasTitle = input.Title, true
	case *taskPatch:
		title, hasTitle = input.Title.Get()
	}
	if hasTitle && strings.TrimSpace(title) == "" {
		return errBlankTitle
	}
	return nil
}

// tasks answers in two ways. A function that needs Go values is an httpjson.Handler.
// Where the rows are the reply, pgjson sends them with no struct in between.
type tasks struct {
	db      *pgxpool.Pool
	options []httpjson.Option
	rows    pgjson.Responder
}

func routes(db *pgxpool.Pool) http.Handler {
	t := &tasks{
		db: db,
		options: []httpjson.Option{
			httpjson.Codec(json.New(json.DisallowUnknownFields())),
			httpjson.Validate(validate),
			httpjson.MapError(pgjson.ClientErrors),
		},
		rows: pgjson.Responder{MapError: pgjson.ClientErrors},
	}
	mux := http.NewServeMux()
	mux.Handle("POST /tasks", httpjson.Handler(t.create, t.options...))
	mux.HandleFunc("GET /tasks", t.list)
	mux.HandleFunc("GET /tasks/{id}", t.get)
	mux.HandleFunc("PATCH /tasks/{id}", t.patch)
	mux.Handle("DELETE /tasks/{id}", httpjson.Handler(t.delete, t.options...))
	return mux
}

func (t *tasks) create(ctx context.Context, in newTask) (out created, err error) {
	row := t.db.QueryRow(ctx, "insert into task (title, due) values ($1, $2) returning id", in.Title, in.Due)
	if err := row.Scan(&out.ID); err != nil {
		return out, err
	}
	httpjson.SetStatus(ctx, http.StatusCreated)
	httpjson.ReplyHeader(ctx).Set("Location", fmt.Sprint("/tasks/", out.ID))
	return out, nil
}

func (t *tasks) list(w http.ResponseWriter, r *http.Request) {
	t.rows.Serve(w, r, t.db, "select * from task order by id")
}

func (t *tasks) get(w http.ResponseWriter, r *http.Request) {
	t.rows.ServeRow(w, r, t.db, "select * from task where id = $1", r.PathValue("id"))
}

func (t *tasks) patch(w http.ResponseWriter, r *http.Request) {
	var p taskPatch
	if httpjson.Read(w, r, &p, t.options...) != nil {
		return // the client has its answer
	}
	t.rows.ServeRow(w, r, t.db, `update task set
		title = case when $2 then $3 else title end,
		done  = case when $4 then $5 else done end,
		due   = case when $6 then $7 else due end
		where id = $1 returning *`,
		r.PathValue("id"), p.Title.IsPresent(), p.Title, p.Done.IsPresent(), p.Done, p.Due.IsPresent(), p.Due)
}

func (t *tasks) delete(ctx context.Context, _ struct{}) (struct{}, error) {
	httpjson.SetStatus(ctx, http.StatusNoContent)
	row := t.db.QueryRow(ctx, "delete from task where id = $1 returning id", httpjson.Request(ctx).PathValue("id"))
	return struct{}{}, row.Scan(nil) // no row is a 404
}
