package httpjson

import "cmp"

// Fiber returns a decoder that makes fiber v3 bind JSON with brisk. With
// brisk's json.Marshal, or a codec's, beside it:
//
//	fiber.New(fiber.Config{JSONEncoder: json.Marshal, JSONDecoder: httpjson.Fiber(fiber.NewError)})
//
// A binding error is both a [*Problem] and a *fiber.Error, so fiber answers it
// with the right status. fiber reads and inflates the body itself: its BodyLimit
// applies first, and then the [Limit], to the inflated size.
func Fiber[Error error](newError func(code int, message ...string) Error, opts ...Option) func(data []byte, v any) error {
	cfg := configure(opts)
	return func(content []byte, v any) error {
		var problem *Problem
		if cfg.limit >= 0 && int64(len(content)) > cfg.limit {
			problem = unreadable(tooLarge(cfg.limit), nil)
		} else if problem = cfg.decodeContent(content, nil, v); problem == nil {
			return nil
		}
		message := cmp.Or(problem.Detail, problem.title())
		if problem.Pointer != "" {
			message = problem.Pointer + ": " + message
		}
		return &fiberError{newError(problem.StatusCode(), message), problem}
	}
}

// A fiberError has the text of fiber's own error, because fiber sends the text
// to the client and a Problem's includes its cause.
type fiberError struct {
	error
	problem *Problem
}

func (e *fiberError) Unwrap() []error { return []error{e.error, e.problem} }
