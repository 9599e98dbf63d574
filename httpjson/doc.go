// Package httpjson reads and writes JSON bodies over net/http, in pooled memory,
// with limits, and with errors that clients can use.
//
// # Serving
//
// [Handler] makes an [net/http.Handler] of a function from one type to another.
// [Validate] checks its input, and [SetStatus], [SetCookie] and [ReplyHeader] shape
// its reply. Inside a handler of your own, call [Read] and [Write].
//
// # Failing
//
// A [Problem] is an error with a status, sent as an RFC 9457 problem document.
// Any other error becomes a 500, or for a timeout a 503, that reveals nothing;
// [OnError] receives it, and [MapError] can make a Problem of it. [WriteError] sends
// either kind.
//
// # Streaming
//
// [WriteArray] and [WriteNDJSON] send an iterator's values as they come.
// [WriteEvents] sends server-sent events, [Events] reads them, and [RelayEvents]
// passes them on.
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
