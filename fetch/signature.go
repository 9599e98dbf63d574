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

	// grantParameters say who signed and until when. Their names are so common that
	// they count only beside a signature.
	grantParameters = []string{
		"expires", "expiry", "exp", "key-pair-id", "keyname", "temp_url_expires", "security-token",
		"awsaccesskeyid", "googleaccessid", "ossaccesskeyid",
	}
	grantPrefixes = []string{"x-amz-", "x-goog-", "x-oss-date", "x-oss-expires", "x-oss-credential", "x-oss-security-token"}

	// schemeParameters count only beside the parameter that marks their own scheme.
	// Elsewhere they may well choose the file, as in "st=CA" or "policy=1234".
	schemeParameters = map[string][]string{
		"sv":          {"se", "st", "sp", "spr", "sr", "srt", "ss", "sv", "si", "sip", "skoid", "sktid", "skt", "ske", "sks", "skv"}, // Azure
		"key-pair-id": {"policy"},                                                                                                    // CloudFront
	}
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
	parameters := strings.Split(query, "&")
	if !slices.ContainsFunc(parameters, isSignature) {
		return query
	}

	grants := slices.Clone(grantParameters)
	for mark, names := range schemeParameters {
		if slices.ContainsFunc(parameters, func(parameter string) bool { return nameOf(parameter) == mark }) {
			grants = append(grants, names...)
		}
	}
	isGrant := func(parameter string) bool {
		name := nameOf(parameter)
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		return slices.Contains(grants, name) || slices.ContainsFunc(grantPrefixes, hasPrefix)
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
