// Package documents times reading and editing JSON without structs, beside
// fastjson, gjson, sjson, jx, sonic's ast and evanphx/json-patch.
//
// Each peer is used in the quickest way that it offers. Only brisk, fastjson and
// json-patch read all of a document, and only brisk and json-patch check it whole.
package documents
