//go:build go1.27 && goexperiment.jsonv2

package http

import (
	"testing"

	"github.com/briskgo/brisk/httpjson"
)

func TestFrameworksFollowV2(t *testing.T) {
	eachFramework(t, func(t *testing.T, name, url string) {
		postText(url+"/echo", `{"text":"<","TEXT":"no"}`).expect(t, 200, `{"text":"<"}`)
		postText(url+"/echo", `{"text":"a","text":"b"}`).expect(t, 400, "")
		postText(url+"/nan", "").expect(t, 500, "")
		if name != "fiber" {
			postText(url+"/indented", "").expect(t, 200, "[\n    1\n]")
		}
		if name == "gin" {
			postText(url+"/pure", "").expect(t, 200, `"<"`)
		}
	}, httpjson.V2())
}
