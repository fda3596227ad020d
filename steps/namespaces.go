package steps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/suggest"
)

const (
	mainNamespace     = "main"
	operatorGroupName = "olmspec"
	// inNamespace is the clause by which one step looks or acts in another namespace.
	inNamespace = ` [in namespace "N"]`
)

func namespaceSteps() []Step {
	return []Step{{
		Phrase: string(phrase.WorkIn),
		Help:   `Points later steps, and ${NAMESPACE}, at a further namespace with an OperatorGroup of its own. The first one is "main".`,
		Example: `Given I subscribe to "app"
When I work in namespace "other"
Then nothing is installed`,
		APIs: everyAPI, role: focus,
		run: func(c *call) error {
			created, err := c.enterNamespace(c.ctx, c.arg("N"))
			if err != nil || !created {
				return err
			}
			return c.Settle(c.ctx)
		},
	}, {
		Phrase: `a namespace "N"`,
		Help:   "Makes one with an OperatorGroup of its own, and goes on working where it was.",
		Example: `Given a namespace "team"
When I subscribe to "app"
Then "app" is not installed in namespace "team"`,
		APIs: everyAPI,
		run: func(c *call) error {
			defer func(home string) { c.namespace = home }(c.namespace)
			_, err := c.enterNamespace(c.ctx, c.arg("N"))
			return err
		},
	}, {
		Phrase: `an operator group "NAME"` + inNamespace + ` [targeting "NAMES"]`,
		Help:   "It takes the place of the one that the namespace started with; a further one stands beside it. With no list it targets all namespaces.",
		Example: `Given an operator group "first" targeting "main"
And an operator group "second"
When I subscribe to "app"
Then nothing is installed`,
		APIs: onlyV0, run: addOperatorGroup,
	}, {
		Phrase: `the operator group` + inNamespace + ` targets its own namespace`,
		Help:   "Operators must then support the OwnNamespace install mode.",
		Example: `Given the operator group targets its own namespace
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0, run: func(c *call) error { return c.targetNamespaces([]string{c.namespace}) },
	}, {
		Phrase: `the operator group` + inNamespace + ` targets all namespaces`,
		Help:   "As at the start. Operators must support the AllNamespaces install mode.",
		Example: `Given the operator group targets all namespaces
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0, run: func(c *call) error { return c.targetNamespaces(nil) },
	}, {
		Phrase: `the operator group` + inNamespace + ` targets namespaces "NAMES"`,
		Help:   `A list of namespaces, by the names that "I work in namespace" gives them.`,
		Example: `Given I work in namespace "other"
And the operator group targets namespaces "main, other"
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0,
		run:  func(c *call) error { return c.targetNamespaces(c.namedTargets()) },
	}, {
		Phrase: phrase.AllowFailingForward,
		Help:   "Sets the upgrade strategy TechPreviewUnsafeFailForward.",
		Example: `Given the operator group allows failing forward
And "app" at "1.1.0" in catalog "main" never becomes ready
And I subscribe to "app" starting at "1.0.0"
When I switch subscription "app" to channel "fast"
Then "app" is installed at "2.0.0"`,
		APIs: onlyV0,
		run: on((*call).operatorGroup, func(c *call, group object.Ref) error {
			return setField(c, group, "spec.upgradeStrategy", operatorsv1.UpgradeStrategyUnsafeFailForward)
		}),
	}, {
		Phrase: phrase.DeleteOperatorGroup + inNamespace,
		Help:   "Leaves the namespace without one.",
		Example: `Given I delete the operator group
When I subscribe to "app"
Then nothing is installed`,
		APIs: onlyV0, run: on((*call).operatorGroup, deleteObject),
	}}
}

func (w *World) enterNamespace(ctx context.Context, name string) (created bool, err error) {
	w.namespace = w.cluster.Site().Namespace(name)
	if slices.Contains(w.namespaces, w.namespace) {
		return false, nil
	}
	w.namespaces = append(w.namespaces, w.namespace)
	_, err = w.cluster.Apply(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}})
	if err == nil && w.API == cluster.V0 {
		_, err = w.cluster.Apply(ctx, &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: operatorGroupName, Namespace: w.namespace}})
	}
	return true, err
}

// inNamedNamespace carries out a step in the namespace that its clause names, if it has one. An action makes that
// namespace if need be. After an error the world stays there, to be explained.
func (c *call) inNamedNamespace(do func() error) error {
	name, given := c.optional("N")
	if !given || !strings.Contains(c.step.Phrase, inNamespace) {
		return do()
	}
	if c.API.Is2023() {
		return fmt.Errorf("a namespace has no meaning for @olm:%s: each bundle chooses its own", c.API)
	}
	home := c.namespace
	namespace, err := c.knownNamespace(name)
	if err == nil {
		c.namespace = namespace
	} else if !c.step.Asserts() {
		_, err = c.enterNamespace(c.ctx, name)
		err = c.thenSettle(err)
	}
	if err != nil {
		return err
	}
	c.placed = true
	if err = do(); err == nil {
		c.namespace = home
	}
	return err
}

// knownNamespace gives the real name of one that the scenario has made. A variable may have given that already.
func (w *World) knownNamespace(name string) (string, error) {
	for _, namespace := range []string{w.cluster.Site().Namespace(name), name} {
		if slices.Contains(w.namespaces, namespace) {
			return namespace, nil
		}
	}
	return "", fmt.Errorf("the scenario has no namespace %q%s", name, suggest.Hint(name, each(w.namespaces, w.writtenName)))
}

// within keeps the extensions that install into the namespace, if the step names one.
func (c *call) within(objects []object.Object) []object.Object {
	if !c.placed {
		return objects
	}
	return slices.DeleteFunc(slices.Clone(objects), func(obj object.Object) bool {
		extension, ok := obj.(*ocv1.ClusterExtension)
		return ok && extension.Spec.Namespace != c.namespace
	})
}

func (c *call) namedTargets() []string {
	w, targets := c.World, each(splitList(c.arg("NAMES")), c.cluster.Site().Namespace)
	for _, target := range targets {
		c.warnUnless(func() bool {
			return len(w.seen.namespaces[kindAndName{object.Namespace.Kind, target}]) > 0 || slices.Contains(w.namespaces, target)
		}, "the scenario has no namespace %q", c.writtenName(target))
	}
	return targets
}

func addOperatorGroup(c *call) error {
	first := object.OperatorGroup.Ref(c.namespace, operatorGroupName)
	_, exists, err := cluster.Find(c.ctx, c.cluster, first)
	if exists {
		err = deleteObject(c, first)
	}
	if err != nil {
		return err
	}
	return c.apply(&operatorsv1.OperatorGroup{
		ObjectMeta: metav1.ObjectMeta{Name: c.arg("NAME"), Namespace: c.namespace},
		Spec:       operatorsv1.OperatorGroupSpec{TargetNamespaces: c.namedTargets()},
	})
}

func (c *call) targetNamespaces(targets []string) error {
	return on((*call).operatorGroup, func(c *call, group object.Ref) error {
		return setField(c, group, "spec", struct {
			Targets  []string              `json:"targetNamespaces"`
			Selector *metav1.LabelSelector `json:"selector"`
		}{Targets: targets})
	})(c)
}

// operatorGroup finds the namespace's only OperatorGroup, or among several the one that it started with.
func (c *call) operatorGroup() (object.Ref, error) {
	groups, err := c.cluster.List(c.ctx, object.OperatorGroup, c.namespace)
	if len(groups) == 1 {
		return object.RefTo(groups[0]), err
	}
	if err == nil && len(groups) == 0 {
		err = errors.New("the namespace has no OperatorGroup")
	}
	return object.OperatorGroup.Ref(c.namespace, operatorGroupName), err
}
