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
	"deploy": "install", "deployed": "installed", "installplanapproval": "approval", "upgradeable": "upgradable",
}

var (
	numbers = []string{"zero", "one", "two", "three", "four", "five"}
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
	negations    = setOf("not no never nothing neither nor none")
	// motions are the verbs after which "to" is no mere place.
	motions = setOf("switch upgrade upgraded roll set copied")
	// verbs has the present tense of what a user does.
	verbs = map[string]string{
		"subscribed": "subscribe", "unsubscribed": "unsubscribe", "installed": "install", "uninstalled": "uninstall", "followed": "follow",
		"switched": "switch", "changed": "change", "upgraded": "upgrade", "pinned": "pin", "unpinned": "unpin", "approved": "approve",
		"deleted": "delete", "published": "publish", "released": "publish", "created": "create", "applied": "apply", "added": "add",
		"working": "work",
	}
	// passives are the verbs whose passive can only be an action. `"app" is installed` is a claim.
	passives = setOf("uninstalled switched unpinned approved deleted published released added")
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
		installplan approval => approval
		approval strategy|mode|policy => approval
		with|and approval set? to? "manual" => with manual approval
		with|and approval set? to? "automatic" => with automatic approval
		"manual" approval => manual approval
		"automatic" approval => automatic approval
		installedcsv => installed csv
		current version => version
		(subscription|extension|csv|installplan) (phase|channel) of|for => $2 of $1 of
		operator package|bundle => operator
		error|failure|condition message => message
		with error|message containing|mentioning => with message
		with error $ => with message $1
		with|and? startingcsv => starting
		with|and? starting csv|version $ => starting $1
		starting|beginning at|from|with => starting
		because of => because
		depend on => require
		that|which replace => replacing
		that|which skip => skipping
		that|which target => targeting
		and (at|on|in|from|with) => $1
		latest version of|in|on channel => head of channel
		head of channel => head-of channel
		head of $ channel => head-of channel $1
		latest version => head
		head of operator|package? $ => $1 at head
		cannot => can not
		do not => not
		exactly $ => $1
		^ cluster? user|admin|administrator => i
		^ i manually => i
		^ i try|attempt to => i
	`), rules(onlyClaims, `
		^ i should? expect|see|get|receive|verify|check that? =>
		is expected to => should
		still =>
		should not be => is not
		should never be => is never
		should be => is
		should =>
		remain|stay (at|on|in|installed|pinned|pending|unchanged) => is $1
	`), rules(onlyActions, `
		new|second|another|additional (catalog|bundle|version|subscription|namespace) => $1
		^ existing (catalog|subscription|namespace) => $1
	`), rules(onlyPositive, `
		has been => is
		was|got => is
	`), rules(0, `
		get|become => is
		is never => never is
		not is => is not
		not has any? => has no
		there is not any => there is no
		has? failed => fail
		has? succeeded => succeed
		has go => go
		^ subscription for|of|to $ not exist => no subscription for $1 exist
	`))
})

// sentenceRules come after arguments have taken their nouns, and before they take their prepositions.
var sentenceRules = sync.OnceValue(func() []rule {
	return slices.Concat(rules(0, `
		$version of $name => $2 $1
		^ i create|add $subscription => i subscribe to $1=package
		^ i create $extension => i install $1
		^ i install $extension for|of $name => i install $2=extension as $1=
		^ i unsubscribe from $name => i delete $1=subscription
		^ i change|move => i switch
		^ i switch|set|upgrade channel of|for $ to $ => i switch $1 to $2=channel
		^ i switch|set|upgrade $subscription|extension channel to $ => i switch $1 to $2=channel
		^ i set|upgrade|patch|edit $subscription|extension to use? $channel|catalog => i switch $1 to $2
		^ i switch|set $name|subscription to manual approval => i set approval of $1 to "Manual"
		^ i switch|set $name|subscription to automatic approval => i set approval of $1 to "Automatic"
		^ i subscribe to $ on|in|from|with default channel => i subscribe to $1
		^ i switch default channel => i set default channel
		^ i switch|upgrade (approval|policy|version|selector) of|for => i set $1 of
		^ i roll $ back => i roll $1
		^ i downgrade => i roll
		back to => to
		^ i roll back => i roll
		^ i release|push => i publish
		^ i add $name|bundle => i publish $1
		^ i pin $ at|on => i pin $1 to
		pinned to => pinned at
		^ i set priority of $catalog to $ => $1 has priority $2
		^ i use $namespace => i work in $1
		^ i switch to $namespace => i work in $1
		^ i approve all? pending $installplan => i approve $1
		^ i approve all pending => i approve all
		^ i approve installplan => i approve pending installplan
		^ i approve pending? upgrade of|for $name => i approve $1=installplan
		^ i create|add|has $namespace|operatorgroup|catalog => $1
		and (manual|automatic) approval => with $1 approval
		priority of => priority
		package|operator|entry|version : => bundle :
		^ i add|publish bundle to $catalog => $1 gain bundle
		^ $catalog has|contain|containing bundle? : => $1 with bundle :
		^ bundle exist? in $catalog : => $1 with bundle :
		^ $catalog add bundle => $1 gain bundle
		^ $catalog loaded from => $1 from
		^ cluster is? running|run|on $kubernetes|openshift => cluster is $1
		^ $kubernetes|openshift cluster . => cluster is $1
		^ cluster is upgradable => cluster can be upgraded
		only support => support only
		^ bundle|package|operator is installed : => installed bundle is :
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
		^ there is no error|failure . => nothing fail
		^ no error|failure is? reported|occur . => nothing fail
		^ there is no installplan . => there is 0 installplan
		^ no installplan exist => there is 0 installplan
		^ $name (installed|upgraded) => $1 is $2
		^ $extension is (installed|upgraded) => $1=package is $2
		^ dependency $name is installed => $1 is installed as dependency
		^ installed csv is $name => $1 is installed
		^ installed $csv is $ => $1=package is installed at $2
		^ $name is at|on $version => $1 is installed at $2
		^ $name is|has $version => $1 is installed at $2
		^ installed? version of $name is $version => $1 is installed at $2
		is installed? at|on head-of => is at head-of
		^ $name upgrade (to|from) => $1 is upgraded $2
		^ $name not upgrade => $1 is not upgraded
		^ $name fail to install => installation of $1 fail
		^ $deployment is running|available => $1 is ready
		^ $name is default channel of|for $name => default channel of $2 is $1
		^ phase of * is $ => $1 has $2=phase
		^ * phase is $ => $1 has $2=phase
		is in|at $phase => has $1
		reach $phase => has $1
		^ $name has default $channel => default channel of $1 is $2
		^ $name has default channel of $ => default channel of $1 is $2
		^ $name is subscribed to $channel => $1=subscription is on $2
		^ $subscription|extension has? $condition is $ => $1 has $2 $3
		$condition set to $ => $1 $2
		^ channel of $name|subscription is $ => $1 is on $2=channel
		^ $subscription channel is $ => $1 is on $2=channel
		^ $subscription has|use|follow|track $channel => $1 is on $2
		^ dependency resolution => resolution
		^ resolution is successful => resolution succeed
		message include|mention => message contain
		message not include|mention => message not contain
		^ $catalog has|include|offer $name => $1 contain $2
		^ $catalog not include|offer $name => $1 not contain $2
		^ $name is available in $catalog => $2 contain $1
		^ $name is not available in $catalog => $2 not contain $1
		^ $subscription|extension report $condition => $1 has $2
	`), rules(onlyActions, `
		^ $subscription . => i subscribe to $1=package
		^ $subscription (with|on|from|in|starting) => i subscribe to $1=package $2
		with automatic approval =>
		^ i has $name installed => i install $1
		^ cluster is upgraded to => i upgrade cluster to
	`))
})
