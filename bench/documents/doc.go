// Package documents times reading and editing JSON without structs, beside
// fastjson, gjson, sjson, jx, sonic's ast and evanphx/json-patch.
//
// Each peer is used in the quickest way that it offers. brisk always checks all
// of a document. gjson, sjson and sonic's search check nothing, and stop at the value.
package documents
