package steps

import (
	"context"
	"errors"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

const (
	mainNamespace     = "main"
	operatorGroupName = "olmspec"
)

func namespaceSteps() []Step {
	return []Step{{
		Phrase: `I work in namespace "N"`,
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
		Phrase: phrase.TargetOwnNamespace,
		Help:   "Operators must then support the OwnNamespace install mode.",
		Example: `Given the operator group targets its own namespace
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0, run: func(c *call) error { return c.targetNamespaces([]string{c.namespace}) },
	}, {
		Phrase: `the operator group targets all namespaces`,
		Help:   "As at the start. Operators must support the AllNamespaces install mode.",
		Example: `Given the operator group targets all namespaces
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0, run: func(c *call) error { return c.targetNamespaces(nil) },
	}, {
		Phrase: `the operator group targets namespaces "NAMES"`,
		Help:   `A list of namespaces, by the names that "I work in namespace" gives them.`,
		Example: `Given I work in namespace "other"
And the operator group targets namespaces "main, other"
When I subscribe to "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0,
		run: func(c *call) error {
			w, targets := c.World, each(splitList(c.arg("NAMES")), c.cluster.Site().Namespace)
			for _, target := range targets {
				c.warnUnless(func() bool {
					return len(w.seen.namespaces[kindAndName{object.Namespace.Kind, target}]) > 0 || slices.Contains(w.namespaces, target)
				},
					"the scenario has no namespace %q", c.writtenName(target))
			}
			return c.targetNamespaces(targets)
		},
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
		Phrase: phrase.DeleteOperatorGroup,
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
