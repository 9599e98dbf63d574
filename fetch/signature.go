package fetch

import (
	"path/filepath"
	"slices"
	"strings"
)

// Query parameters, in lower case, that grant access and do not choose the file.
var (
	// signatureParameters hold a signature: of Amazon S3 and CloudFront, Google
	// Cloud Storage, Azure, Alibaba OSS, OpenStack Swift, Akamai and others.
	signatureParameters = []string{
		"signature", "sig", "hmac", "jwt", "access_token", "auth_key",
		"x-amz-signature", "x-goog-signature", "x-oss-signature", "temp_url_sig", "__token__", "hdnts",
	}

	// grantParameters say who signed, for what and until when. Their names are so
	// common that they count only beside a signature.
	grantParameters = []string{
		"expires", "expiry", "exp", "policy", "key-pair-id", "keyname", "temp_url_expires", "security-token",
		"awsaccesskeyid", "googleaccessid", "ossaccesskeyid",
		"se", "st", "sp", "spr", "sr", "srt", "ss", "sv", "si", "sip", "skoid", "sktid", "skt", "ske", "sks", "skv",
	}
	grantPrefixes = []string{"x-amz-", "x-goog-", "x-oss-date", "x-oss-expires", "x-oss-credential", "x-oss-security-token"}
)

// withoutSignature returns a query without its signature and the parameters that
// belong to that. An unsigned query stays as it is.
//
// A "token" counts as a signature only if the file is known without it. In
// "/download?token=1" it may be what chooses the file.
func withoutSignature(query string, fileIsKnown bool) string {
	if query == "" {
		return ""
	}
	nameOf := func(parameter string) string {
		name, _, _ := strings.Cut(parameter, "=")
		return strings.ToLower(name)
	}
	isSignature := func(parameter string) bool {
		name := nameOf(parameter)
		return slices.Contains(signatureParameters, name) || fileIsKnown && name == "token"
	}
	isGrant := func(parameter string) bool {
		name := nameOf(parameter)
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return slices.Contains(grantParameters, name) || slices.ContainsFunc(grantPrefixes, hasPrefix)
	}

	parameters := strings.Split(query, "&")
	if !slices.ContainsFunc(parameters, isSignature) {
		return query
	}
	parameters = slices.DeleteFunc(parameters, isSignature)
	parameters = slices.DeleteFunc(parameters, isGrant)
	return strings.Join(parameters, "&")
}

// looksLikeFile reports whether path has an extension that is not a script's.
func looksLikeFile(path string) bool {
	switch strings.ToLower(filepath.Ext(path)) {
	case "", ".php", ".asp", ".aspx", ".ashx", ".jsp", ".do", ".action", ".cgi", ".pl", ".cfm":
		return false
	}
	return true
}
