package cluster

import (
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/variant"
)

// The exported API mentions these internal types, which another module cannot import. Here it can name them.
type (
	// Object is a Kubernetes object. One that a cluster was given, or has returned, must not be edited.
	Object = object.Object
	// Kind is a kind of object, with its plural and its scope.
	Kind = object.Kind
	// Ref names an object. Kind.Ref makes one.
	Ref = object.Ref

	// Variant names a departure from today's OLM that the simulator can switch on.
	Variant = variant.Variant
	// Variants are those that are switched on.
	Variants = variant.Set

	// Chooser decides wherever OLM's result depends on chance. A nil one always picks the first option.
	Chooser = chance.Chooser
	// Answer is a question that a Chooser was asked, and what it picked.
	Answer = chance.Answer
	// Script is the options that a Chooser is to pick, by index.
	Script = chance.Script
)
