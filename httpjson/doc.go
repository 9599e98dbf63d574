// Package httpjson reads and writes JSON bodies over net/http, in pooled memory,
// with limits, and with errors that clients can use.
//
// # Serving
//
// [Handler] makes an [net/http.Handler] of a function from one type to another.
// Inside a handler of your own, call [Read] and [Write].
//
// # Failing
//
// A [Problem] is an error with a status, sent as an RFC 9457 problem document.
// Any other error becomes a 500 that reveals nothing; [OnError] receives it.
// [WriteError] sends either kind.
//
// # Streaming
//
// [WriteArray] and [WriteNDJSON] send an iterator's values as they come.
//
// # Calling other services
//
// [ReadResponse] decodes a reply, or returns a [ResponseError].
//
// # Frameworks
//
// [Gin], [EchoV4], [EchoV5] and [Fiber] put brisk behind those frameworks' own
// binding and rendering calls. This package imports none of them.
package httpjson
