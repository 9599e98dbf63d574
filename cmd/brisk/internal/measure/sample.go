package measure

import (
	_ "embed"
	"time"
)

// sample is a help desk's tickets, one a line. The data is made up.
//
//go:embed sample.jsonl
var sample []byte

type ticket struct {
	ID        int64             `json:"id"`
	Subject   string            `json:"subject"`
	Status    string            `json:"status"`
	Urgent    bool              `json:"urgent"`
	Opened    time.Time         `json:"opened_at"`
	Requester account           `json:"requester"`
	Assignee  *account          `json:"assignee"`
	Tags      []string          `json:"tags"`
	Custom    map[string]string `json:"custom_fields,omitempty"`
	Replies   []reply           `json:"replies"`
	Hours     float64           `json:"hours_spent"`
}

type account struct {
	ID    int    `json:"id"`
	Login string `json:"login"`
	Email string `json:"email"`
}

type reply struct {
	Author int       `json:"author_id"`
	Public bool      `json:"public"`
	Sent   time.Time `json:"sent_at"`
	Body   string    `json:"body"`
}
