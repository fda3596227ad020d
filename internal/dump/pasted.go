package dump

import "regexp"

// aroundPaste matches the lines that come along when output is copied from a terminal or a ticket: the command with
// its prompt, the next prompt, and the fence of a code block. None of them is YAML. After "#", a command is taken for
// a prompt's only if an object starts on the next line, since it may be a comment within one.
var aroundPaste = regexp.MustCompile(`(?m)^(?:` +
	`\A *\$ .*|` + `(?:` + prompt + ` +)?(?:oc|kubectl) .*|` + anyPrompt + ` (?:oc|kubectl|k) (?:\S+ )*get .*|` + prompt + ` *\r?$|` + "```\\w*\\r?$" +
	`|# (?:oc|kubectl) .*(\napiVersion:))`)

// prompt matches such as "$", "sh-5.1#", "[me@host ~]$" and "PS C:\work>".
const prompt = `(?:[$%>❯]|(?:\[[^\]\n]*\]|[\w.-]+@\S*|\w*sh-[\d.]+|PS [^>\n]*) ?[$#%>])`

// anyPrompt matches what starts no line of an object, since it is no key, comment, item or bracket.
const anyPrompt = `[^\s#{}"'-](?:[^:\n]|:\S)*`

// withoutPrompts leaves only the documents of pasted output, each on the lines where it was.
func withoutPrompts(text []byte) []byte {
	// Every match shortens the text, and most files have none.
	if blanked := aroundPaste.ReplaceAll(text, []byte("$1")); len(blanked) == len(text) || startsAsJSON.Match(blanked) {
		return blanked
	}
	return aroundPaste.ReplaceAll(text, []byte("---$1"))
}
