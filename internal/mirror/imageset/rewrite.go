package imageset

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Rewrite returns the file's text with its mirrors changed into the given ones, which come from Mirror.With. Only the
// lines that have to change do. The result is read again, and has to say just that.
func (c *Config) Rewrite(mirrors []Mirror) (string, error) {
	e := &editor{text: c.text}
	for i, m := range mirrors {
		old, at := c.Mirrors[i], path{}.key("mirror").key("operators").item(i)
		for j, p := range old.Packages {
			e.editPackage(at.key("packages").item(j), p, m.Packages[j])
		}
		var added []*yaml.Node
		for _, p := range m.Packages[len(old.Packages):] {
			added = append(added, p.node())
		}
		e.extend(at, "packages", added)
	}
	if again, err := Parse(c.File, e.text); err != nil || !slices.EqualFunc(again.Mirrors, mirrors, Mirror.same) {
		return "", fmt.Errorf("%s cannot be edited safely, as when YAML anchors share the part that has to change; make the additions by hand", c.File)
	}
	return e.text, nil
}

func (m Mirror) same(other Mirror) bool {
	return m.Catalog == other.Catalog && m.Full == other.Full && m.Target() == other.Target() && slices.EqualFunc(m.Packages, other.Packages, Package.same)
}

// same reports whether two say the same, wherever they were written.
func (p Package) same(other Package) bool {
	return p.Name == other.Name && p.DefaultChannel == other.DefaultChannel && p.Range == other.Range &&
		slices.EqualFunc(p.Channels, other.Channels, func(a, b Channel) bool { return a.Name == b.Name && a.Range == b.Range })
}

func (e *editor) editPackage(at path, old, p Package) {
	e.change(at, "defaultChannel", old.DefaultChannel, p.DefaultChannel)
	e.editRange(at, old.Range, p.Range)
	for i, c := range old.Channels {
		e.editRange(at.key("channels").item(i), c.Range, p.Channels[i].Range)
	}
	e.extend(at, "channels", channelNodes(p.Channels[len(old.Channels):]))
}

func (e *editor) editRange(at path, old, r Range) {
	e.change(at, "minVersion", old.Min, r.Min)
	e.change(at, "maxVersion", old.Max, r.Max)
}

func (p Package) node() *yaml.Node {
	node := mappingOf("name", p.Name, "defaultChannel", p.DefaultChannel, "minVersion", p.Min, "maxVersion", p.Max)
	if len(p.Channels) > 0 {
		node.Content = append(node.Content, scalar("channels"), sequenceOf(channelNodes(p.Channels)))
	}
	return node
}

func channelNodes(channels []Channel) (nodes []*yaml.Node) {
	for _, c := range channels {
		nodes = append(nodes, mappingOf("name", c.Name, "minVersion", c.Min, "maxVersion", c.Max))
	}
	return nodes
}

// mappingOf takes keys and values in turn, and leaves out the empty values.
func mappingOf(pairs ...string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			node.Content = append(node.Content, scalar(pair[0]), scalar(pair[1]))
		}
	}
	return node
}

func sequenceOf(items []*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Content: items}
}

// scalar has quotes if any version of YAML would take it for something other than text.
func scalar(text string) *yaml.Node {
	node := new(yaml.Node)
	_ = node.Encode(text) // A string always encodes.
	return node
}
