package audit

import (
	"fmt"
	"path"
	"strings"
)

// channelSwitch is a supported change of channel. Its fields are patterns for path.Match.
type channelSwitch struct {
	written       string
	pkg, from, to string
}

func parseSwitches(texts []string) ([]channelSwitch, error) {
	var switches []channelSwitch
	for _, text := range texts {
		pkg, channels, named := strings.Cut(text, "/")
		if !named {
			pkg, channels = "*", text
		}
		from, to, _ := strings.Cut(channels, ":")
		for _, pattern := range []string{pkg, from, to} {
			if _, err := path.Match(pattern, ""); err != nil || pattern == "" {
				return nil, fmt.Errorf("the switch %q is not of the form [PACKAGE/]FROM:TO, such as kiln/stable-1.*:stable", text)
			}
		}
		switches = append(switches, channelSwitch{text, pkg, from, to})
	}
	return switches, nil
}

func (c channelSwitch) matches(pkg, from, to string) bool {
	return from != to && fits(c.pkg, pkg) && fits(c.from, from) && fits(c.to, to)
}

func fits(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // The pattern was checked when it was read.
	return matched
}
