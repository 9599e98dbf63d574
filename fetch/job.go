package fetch

import "net/http/cookiejar"

// A job is a request on its way to a result. Many wait at once, so it is small.
type job struct {
	Request
	identity
	host     *host
	next     *job // in the host's line, or among duplicates
	attempts int
	retry    *retryState    // nil until the first failure
	cookies  *cookiejar.Jar // nil until a redirect sets one

	// doubtsPart tells that the partial file may have been fetched under another
	// header, and so be part of something else.
	doubtsPart bool

	// editedName is that of a file that seemed cut short, and has proved to be edited.
	editedName string
}

// An outcome is what the caller's loop gets for a job.
type outcome struct {
	result Result
	err    error
}

func (j *job) outcome(res Result, err error) outcome {
	if err != nil {
		res = Result{}
		err = j.failure(err)
	}
	res.Request = j.Request
	res.Attempts = j.attempts
	return outcome{res, err}
}

// failure returns cause in the form that callers see.
func (j *job) failure(cause error) error {
	return &Error{URL: Redact(j.URL), Attempts: j.attempts, Err: cause}
}
