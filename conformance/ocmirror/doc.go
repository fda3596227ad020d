// Package ocmirror lets oc-mirror's own filter judge ours, on generated configurations. See docs/conformance.md.
package ocmirror
