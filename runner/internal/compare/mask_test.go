package compare

import "testing"

func TestUnmappedObjectsAreComparedInAnyOrder(t *testing.T) {
	object := func(name string) string {
		return `resource mapping not found for name: "` + name + `" namespace: "" from "": no matches for kind "Oven"` + "\nensure CRDs are installed first"
	}
	message := func(first, second string) string { return "failed: [" + object(first) + ", " + object(second) + "]" }
	if got, want := sortMatches(unmappedObject, message("b", "a")), message("a", "b"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAClashIsComparedByItsBundles(t *testing.T) {
	for _, shared := range []string{"originate from package kiln", "provide Oven (kiln.example.com/v1)"} {
		if got, want := clash.ReplaceAllString("a/kiln.v1 and a/kiln.v2 "+shared+", subscription kiln exists", "$1<clash>"), "a/kiln.v1 and a/kiln.v2 <clash>, subscription kiln exists"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
