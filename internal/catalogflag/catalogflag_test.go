package catalogflag

import "testing"

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		value      string
		namespaces bool
		name, path string
	}{
		{"a.json", false, "", "a.json"},
		{"shop=v=4.json", false, "shop", "v=4.json"},
		{"dir/v=4.json", false, "", "dir/v=4.json"},
		{"olm/shop=a.json", true, "olm/shop", "a.json"},
		{"./v=4.json", true, "", "./v=4.json"},
		{"shop=", false, "", ""},
	} {
		if name, path, err := Split(c.value, c.namespaces); name != c.name || path != c.path || (err != nil) != (c.path == "") {
			t.Errorf("%q gives name %q, path %q and error %v", c.value, name, path, err)
		}
	}
}
