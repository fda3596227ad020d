package dump

import "testing"

func TestPromptsAreTakenOffAndLinesStay(t *testing.T) {
	for pasted, want := range map[string]string{
		"$ oc get sub -o yaml\na: 1\n$ ":                         "---\na: 1\n---",
		"[me@host ~]$ kubectl get ip -o yaml\r\na: 1\r\n":        "---\na: 1\r\n",
		"me@host:~/x$ oc get csv\na: 1\nsh-5.1# oc get ip\nb: 2": "---\na: 1\n---\nb: 2",
		"PS C:\\work> oc get sub -o json\n{\"a\": 1}":            "\n{\"a\": 1}",
		"```yaml\noc get sub\na: 1\n```\n":                       "---\n---\na: 1\n---\n",
		"➜  ~ k -n a get sub\na: run oc get x":                   "---\na: run oc get x",
		"a: 1\n(venv) me@mac dir % oc get ip\nb: 2":              "a: 1\n---\nb: 2",
		"  $ oc get sub\n  a: 1":                                 "---\n  a: 1",
		"a: 1\n# oc get ip\napiVersion: v1":                      "a: 1\n---\napiVersion: v1",
		"a: 1\n# oc get shows this\nb: |\n  $ oc get pods\n":     "a: 1\n# oc get shows this\nb: |\n  $ oc get pods\n",
	} {
		if got := string(withoutPrompts([]byte(pasted))); got != want {
			t.Errorf("%q became %q, want %q", pasted, got, want)
		}
	}
}

func TestPasswordsAreMaskedAndImagesAreNot(t *testing.T) {
	for message, want := range map[string]string{
		"dial postgres://me:p@ss/word@db:5432/x failed":     "dial postgres://me:xxxxx@db:5432/x failed",
		"redis://:secret@cache and http://a:b@proxy":        "redis://:xxxxx@cache and http://a:xxxxx@proxy",
		`Get "https://api/x?user=me&access_token=abc": EOF`: `Get "https://api/x?user=me&access_token=xxxxx": EOF`,
		"docker://me:secret@host/app@sha256:ab":             "docker://me:xxxxx@host/app@sha256:ab",
		"https://token@git/x?sv=1&sig=abc":                  "https://xxxxx@git/x?sv=1&sig=xxxxx",
		"docker://host:5000/app@sha256:ab":                  "docker://host:5000/app@sha256:ab",
		"https://host:8443/users/me@example.com":            "https://host:8443/users/me@example.com",
	} {
		if got := maskPasswords(message); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
}
