package grammar

import (
	"slices"
	"sync"
)

// What is here makes a text into a step that runs, so it may only join wordings that cannot differ in meaning. What is
// merely likely belongs in meaning.go, for hints.

// synonyms has a word's plain form, where that is not simply the word without its "s".
var synonyms = map[string]string{
	"are": "is", "am": "is", "were": "was", "have": "has", "does": "do", "goes": "go", "went": "go", "gone": "go",
	"must": "should", "shall": "should", "will": "should", "wo": "should", "ca": "can",
	"we": "i", "every": "all", "into": "to", "onto": "to", "using": "with", "via": "with", "this": "the", "these": "the",
	"remove": "delete", "removed": "deleted", "update": "upgrade", "updated": "upgraded", "rollback": "roll",
	"state": "phase", "status": "phase", "file": "path", "folder": "path", "directory": "path",
	"catalogue": "catalog", "catalogsource": "catalog", "clustercatalog": "catalog", "source": "catalog",
	"clusterextension": "extension", "clusterserviceversion": "csv", "customresourcedefinition": "crd",
	"kubernetes": "kubernetes", "k8s": "kubernetes", "ocp": "openshift", "newest": "latest",
}

var (
	// fillers add nothing to a step, since it is judged when OLM has settled.
	fillers = setOf("a an the its their my our both following named called also now then already again currently eventually finally successfully")
	// nouns say what an argument is.
	nouns = setOf(`package operator version bundle channel catalog namespace subscription extension installplan csv crd deployment
		operatorgroup phase condition reason message policy mode image path skiprange kubernetes openshift`)
	// owned are the nouns that go by their package: the install plan of "app".
	owned = setOf("subscription extension installplan csv crd deployment")
	// enumerated are the nouns whose values are capitalized words.
	enumerated = setOf("phase condition reason policy mode")
	// places are the prepositions that say no more than an argument's noun does.
	places       = setOf("at on in from with of for under")
	prepositions = setOf("at on in from with of for under to by as and starting because replacing skipping targeting")
	negations    = setOf("not no never nothing")
	// motions are the verbs after which "to" is no mere place.
	motions = setOf("switch upgrade upgraded roll set copied")
	// verbs has the present tense of what a user does.
	verbs = map[string]string{
		"subscribed": "subscribe", "unsubscribed": "unsubscribe", "installed": "install", "uninstalled": "uninstall", "followed": "follow",
		"switched": "switch", "changed": "change", "upgraded": "upgrade", "pinned": "pin", "unpinned": "unpin", "approved": "approve",
		"deleted": "delete", "published": "publish", "released": "publish", "created": "create", "applied": "apply", "added": "add",
	}
	// passives are the verbs whose passive can only be an action. `"app" is installed` is a claim.
	passives = setOf("uninstalled switched unpinned approved deleted published released")
)

// wordRules come before arguments take their nouns.
var wordRules = sync.OnceValue(func() []rule {
	return slices.Concat(rules(0, `
		install plan => installplan
		operator group => operatorgroup
		catalog source => catalog
		cluster catalog => catalog
		cluster extension => extension
		cluster service version => csv
		custom resource definition => crd
		install|installation mode => mode
		installmode => mode
		skip range => skiprange
		version range => version
		(kubernetes|openshift) version => $1
		upgrade constraint policy => policy
		operator package|bundle => operator
		error|failure|condition message => message
		with error|message containing|mentioning => with message
		with error $ => with message $1
		with|and? startingcsv => starting
		with|and? starting csv|version $ => starting $1
		starting|beginning at|from|with => starting
		because of => because
		that|which replace => replacing
		that|which skip => skipping
		that|which target => targeting
		and (at|on|in|from|with) => $1
		latest version of|in|on channel => head of channel
		head of channel => head-of channel
		head of $ channel => head-of channel $1
		latest version => head
		previous version => previous release
		cannot => can not
		do not => not
		exactly $ => $1
		^ cluster? user|admin|administrator => i
		^ i manually => i
	`), rules(onlyClaims, `
		^ i should? expect|see|verify|check that? =>
		is expected to => should
		still =>
		should not be => is not
		should never be => is never
		should be => is
		should =>
		remain|stay (at|on|in|installed|pinned|pending|unchanged) => is $1
	`), rules(onlyPositive, `
		has been => is
		was|got => is
	`), rules(0, `
		get|become => is
		is never => never is
		not has any? => has no
		there is not any => there is no
		has? failed => fail
		has? succeeded => succeed
		has go => go
	`))
})

// sentenceRules come after arguments have taken their nouns, and before they take their prepositions.
var sentenceRules = sync.OnceValue(func() []rule {
	return slices.Concat(rules(0, `
		$version of $name => $2 $1
		^ i create|add $subscription => i subscribe to $1=package
		^ i create $extension => i install $1
		^ i unsubscribe from $name => i delete $1=subscription
		^ i change|move => i switch
		^ i switch|set|upgrade channel of|for $ to $ => i switch $1 to $2=channel
		^ i switch|set|upgrade $subscription|extension channel to $ => i switch $1 to $2=channel
		^ i switch default channel => i set default channel
		^ i switch|upgrade (approval|policy|version|selector) of|for => i set $1 of
		^ i roll $ back => i roll $1
		^ i downgrade => i roll
		back to => to
		^ i roll back => i roll
		^ i release => i publish
		^ i approve all? pending $installplan => i approve $1
		^ i approve all pending => i approve all
		^ i approve installplan => i approve pending installplan
		^ i approve pending? upgrade of|for $name => i approve $1=installplan
		^ i create $namespace|operatorgroup|catalog => $1
		and (manual|automatic) approval => with $1 approval
		priority of => priority
		package|operator|entry|version : => bundle :
		^ i add|publish bundle to $catalog => $1 gain bundle
		^ $catalog has|contain|containing bundle? : => $1 with bundle :
		^ $catalog loaded from => $1 from
		^ cluster is? running|run|on $kubernetes|openshift => cluster is $1
		^ $kubernetes|openshift cluster . => cluster is $1
		depend on => require
		only support => support only
		^ bundle is installed : => installed bundle is :
		^ installed package|operator => installed bundle
		^ no bundle|package|operator is installed => nothing is installed
		^ there is no bundle|package|operator installed => nothing is installed
		is? waiting|awaiting|await|wait|require|need|pending for? manual? approval => is pending
		there is * is pending => there is $1 pending
		^ there is pending $installplan => there is $1 pending
		^ there is no pending installplan => no installplan is pending
		^ no pending installplan exist => no installplan is pending
		^ $name has no upgrade available => no upgrade is available for $1
		^ $name has upgrade available => upgrade is available for $1
		^ $name is at|on|running $version => $1 is installed at $2
		^ $name is not at $version => $1 is not installed at $2
		^ $name is|has $version => $1 is installed at $2
		^ installed? version of $name is $version => $1 is installed at $2
		is installed at head-of => is at head-of
		^ $name upgrade (to|from) => $1 is upgraded $2
		^ $name not upgrade => $1 is not upgraded
		^ $name fail to install => installation of $1 fail
		^ $deployment is running|available => $1 is ready
		^ $name is default channel of|for $name => default channel of $2 is $1
		^ phase of * is $ => $1 has $2=phase
		^ * phase is $ => $1 has $2=phase
		is in|at $phase => has $1
		reach $phase => has $1
		^ channel of $subscription is $ => $1 is on $2=channel
		^ $subscription channel is $ => $1 is on $2=channel
		^ $subscription has|use|follow|track $channel => $1 is on $2
		^ dependency resolution => resolution
		^ resolution is successful => resolution succeed
		message include|mention => message contain
		message not include|mention => message not contain
		^ $catalog has|include|offer $name => $1 contain $2
		^ $catalog not include|offer $name => $1 not contain $2
		^ $subscription|extension report $condition => $1 has $2
	`), rules(onlyActions, `
		^ $subscription . => i subscribe to $1=package
		^ $subscription (with|on|from) => i subscribe to $1=package $2
		with automatic approval =>
	`))
})
